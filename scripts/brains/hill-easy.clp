; muss rules, version 2
; hill-easy: all guard the middle hill, whichever is rich. They neither dodge nor aim ahead.

(deffacts habits (tactic fire-on-the-move keep-watch))

(defrule guard-the-middle
   (zone (name middle) (x ?x) (z ?z))
   =>
   (assert (goal guard ?x ?z)))
