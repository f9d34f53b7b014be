; muss rules, version 2
; ctf-easy: all run for the flag and back, and shoot on the way. They neither dodge nor aim ahead.

(deffacts habits (tactic fire-on-the-move keep-watch))

(defrule carry-it-home
   (self (side ?side) (carrying ~nil))
   (zone (side ?side) (x ?x) (z ?z))
   =>
   (assert (goal go-to ?x ?z)))

(defrule raid
   (self (side ?side) (carrying nil))
   (zone (side ~?side) (x ?x) (z ?z))
   =>
   (assert (goal go-to ?x ?z)))
