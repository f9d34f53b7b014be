; muss rules, version 2
; ctf-medium: all go for the flag, and fight whoever is in the way. They aim well and report enemies, but have no jobs.

(deffacts habits
   (tactic lead-target dodge save-rounds fire-on-the-move keep-watch)
   (say enemy))

(defrule carry-it-home
   (declare (salience 40))
   (self (side ?side) (carrying ~nil))
   (zone (side ?side) (x ?x) (z ?z))
   =>
   (assert (goal go-to ?x ?z)))

(defrule take-the-flag
   (declare (salience 30))
   (self (side ?side))
   (object (name ?flag) (side ~?side) (carrier nil) (seen TRUE))
   (not (enemy-near))
   =>
   (assert (goal fetch ?flag)))

(defrule fight
   (declare (salience 20))
   (enemy-on-sight)
   (ammo-ok)
   =>
   (assert (goal attack-far)))

(defrule raid
   (self (side ?side))
   (zone (side ~?side) (x ?x) (z ?z))
   =>
   (assert (goal go-to ?x ?z)))
