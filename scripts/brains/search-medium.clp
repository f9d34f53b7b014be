; muss rules, version 2
; search-medium: each searcher covers the ground by itself, and tells nobody what it finds.

(defrule catch
   (declare (salience 10))
   (not (goal $?))
   (object (kind animal) (name ?animal) (carrier nil) (age ?age&:(< ?age 8)))
   =>
   (assert (goal fetch ?animal)))

(defrule search
   (not (goal $?))
   =>
   (assert (goal find animal)))

(deffacts habits (tactic keep-watch))
