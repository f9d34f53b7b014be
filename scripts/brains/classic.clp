; classic: the thesis's soldier, in four layers.
;
; A higher layer fires first, and each rule that chooses a goal waits for there
; to be none yet, so the first row that matches wins.
; `muss think classic --all` prints the whole decision table.

(defrule report-the-enemy
   (declare (salience 100))
   (enemy-on-sight)
   =>
   (assert (say enemy)))

; ---- Survive

(defrule regroup
   (declare (salience 40))
   (not (goal $?))
   (not (danger))
   (or (not (health-ok)) (not (ammo-ok)))
   =>
   (assert (goal seek-friend) (say ask-position)))

(defrule run-for-it
   (declare (salience 40))
   (not (goal $?))
   (danger)
   (not (team-near))
   (or (not (health-ok)) (not (ammo-ok)))
   =>
   (assert (goal flee) (say help)))

; ---- Attack

(defrule fight-hand-to-hand
   (declare (salience 32))
   (not (goal $?))
   (enemy-on-sight)
   (enemy-near)
   =>
   (assert (goal attack-near)))

(defrule fight-from-cover
   (declare (salience 31))
   (not (goal $?))
   (enemy-on-sight)
   (cover)
   (ammo-ok)
   =>
   (assert (goal attack-cover)))

(defrule fight-in-the-open
   (declare (salience 30))
   (not (goal $?))
   (enemy-on-sight)
   (ammo-ok)
   =>
   (assert (goal attack-far)))

; ---- Back up

(defrule answer-a-call
   (declare (salience 20))
   (not (goal $?))
   (not (danger))
   (help-call)
   (ammo-ok)
   =>
   (assert (goal backup)))

; ---- Find

(defrule search
   (declare (salience 10))
   (not (goal $?))
   (not (enemy-on-sight))
   =>
   (assert (goal seek-enemy)))

; The thesis leaves one case open: an enemy far off, friends near, no rounds.
(defrule rearm
   (not (goal $?))
   =>
   (assert (goal seek-ammo)))
