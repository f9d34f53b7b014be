; muss rules, version 2
; search-easy: each searcher wanders at random, and goes for an animal while it has one on sight.

(defrule catch
   (declare (salience 10))
   (not (goal $?))
   (object (kind animal) (name ?animal) (seen TRUE))
   =>
   (assert (goal fetch ?animal)))

(defrule wander
   (not (goal $?))
   =>
   (assert (goal seek-enemy)))
