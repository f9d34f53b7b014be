; muss rules, version 2
; search-medium: each searcher wanders at random, and tells the others of the animals that it sees.

(defrule catch
   (declare (salience 10))
   (not (goal $?))
   (object (kind animal) (name ?animal) (carrier nil) (age ?age&:(< ?age 3)))
   =>
   (assert (goal fetch ?animal)))

(defrule wander
   (not (goal $?))
   =>
   (assert (goal seek-enemy)))

(deffacts habits (say object animal))
