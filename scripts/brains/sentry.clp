; sentry: keeps the post that its task gives it. It fights what it can see, and follows no lead away from there.

(deffacts training
   (tactic lead-target spare-friends focus-fire dodge keep-watch)
   (say position))

(defrule fight
   (enemy-on-sight)
   (ammo-ok)
   =>
   (assert (goal attack-far))
   (assert (say enemy)))

(defrule rearm
   (not (ammo-ok))
   =>
   (assert (goal seek-ammo)))
