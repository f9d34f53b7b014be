; Your team's brain, in CLIPS rules. docs/rules.md lists every fact, goal and tactic.
;
; Rules of higher salience fire first, and the first goal that is asserted wins.

; Skills that go with any goal. There are more: try adding dodge.
(deffacts training
   (tactic lead-target spare-friends))

(defrule tell-the-others
   (enemy-on-sight)
   =>
   (assert (say enemy)))

(defrule heal
   (declare (salience 40))
   (not (health-ok))
   (item (kind health))
   =>
   (assert (goal seek-health)))

(defrule rearm
   (declare (salience 30))
   (not (ammo-ok))
   =>
   (assert (goal seek-ammo)))

(defrule fight
   (declare (salience 20))
   (danger)
   =>
   (assert (goal attack-far)))

(defrule search
   (declare (salience 10))
   =>
   (assert (goal seek-enemy)))
