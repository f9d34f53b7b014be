; Fights for two seconds, and then concludes a goal that does not exist.
(defrule fight (time (seconds ?now&:(< ?now 2))) => (assert (goal attack-far)))
(defrule fail (time (seconds 2)) => (assert (goal (sym-cat dan ce))))
