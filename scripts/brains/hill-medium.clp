; muss rules, version 2
; hill-medium: a third of the side guards each hill, whichever is rich. They aim well, dodge, and report enemies.

(deffacts habits
   (tactic lead-target dodge save-rounds fire-on-the-move keep-watch)
   (say enemy))

(defrule rearm
   (declare (salience 20))
   (not (ammo-ok))
   (item (kind ammo))
   =>
   (assert (goal seek-ammo)))

; Each side counts the hills from its own end, so that both play alike.
(defrule choose-a-hill
   (self (name ?me) (side ?side))
   (exists (roster (name ?me)))
   =>
   (bind ?number (length$ (find-all-facts ((?member roster)) (<= (str-compare ?member:name ?me) 0))))
   (bind ?hills (if (eq ?side blue) then (create$ north middle south) else (create$ south middle north)))
   (assert (post (nth$ (+ 1 (mod ?number 3)) ?hills))))

(defrule guard-it
   (post ?hill)
   (zone (name ?hill) (x ?x) (z ?z))
   =>
   (assert (goal guard ?x ?z)))
