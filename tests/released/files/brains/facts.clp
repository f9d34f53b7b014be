; muss rules, version 1
; One rule for each fact, which reads every slot of it. In drill.lua, each of them fires.

(defrule saw-enemy-on-sight (enemy-on-sight) =>)
(defrule saw-enemy-near (enemy-near) =>)
(defrule saw-under-attack (under-attack) =>)
(defrule saw-danger (danger) =>)
(defrule saw-health-ok (health-ok) =>)
(defrule saw-ammo-ok (ammo-ok) =>)
(defrule saw-team-near (team-near) =>)
(defrule saw-cover (cover) =>)
(defrule saw-help-call (help-call) =>)
(defrule saw-leader (leader) =>)

(deffunction whole ($?numbers)
   (foreach ?number ?numbers (if (not (integerp ?number)) then (return FALSE)))
   TRUE)

(defrule saw-self
   (self (name pupil) (association blue) (rank soldier) (health ?health) (ammo ?ammo) (x ?x) (z ?z) (facing ?facing))
   (test (whole ?health ?ammo ?x ?z ?facing))
   =>)
(defrule saw-time (time (seconds 1)) =>)
(defrule saw-odds (odds (enemies 1) (friends ?friends&:(> ?friends 0))) =>)
(defrule saw-enemy
   (enemy (name foe) (seen TRUE) (distance ?metres) (x ?x) (z ?z) (age ?age)) (test (whole ?metres ?x ?z ?age)) =>)
(defrule saw-friend (friend (name captain) (seen TRUE) (distance 3) (x 2) (z 2) (age 0)) =>)
(defrule saw-health (item (kind health) (distance 9) (x -3) (z 9) (age 0)) =>)
(defrule saw-ammo (item (kind ammo)) =>)
(defrule saw-speed (item (kind speed)) =>)
(defrule saw-senses (item (kind senses)) =>)
(defrule saw-shot (sound (kind shot) (distance ?metres) (x ?x) (z ?z) (age ?age)) (test (whole ?metres ?x ?z ?age)) =>)
(defrule saw-step (sound (kind step)) =>)
(defrule saw-enemy-scent
   (scent (kind enemy) (distance ?metres) (x ?x) (z ?z) (age ?age)) (test (whole ?metres ?x ?z ?age)) =>)
(defrule saw-friend-scent (scent (kind friend)) =>)
(defrule saw-help (help (name captain) (distance 3) (x 2) (z 2) (age 0)) =>)
(defrule saw-order-to-hold (order (kind hold) (from captain)) =>)
(defrule saw-order-to-attack (order (kind attack) (name foe)) =>)
(defrule saw-order-to-go (order (kind go-to) (x 0) (z 1)) =>)
(defrule saw-task (task (kind hold)) =>)
(defrule saw-program (program (from ?friend&major)) => (assert (adopt ?friend)))
(defrule saw-message
   (message (performative propose) (sender captain) (element swap) (content ?content) (reply-with p2) (in-reply-to p1))
   (test (str-index "north" ?content))
   =>)

(defrule take-notes (time (seconds 0)) => (assert (remember count 1) (remember-for 2 brief yes) (remember told bob yes)))
(defrule saw-remembered (remembered count 1) (remembered told bob yes) (time (seconds 1)) => (assert (forget told)))
(defrule saw-forgotten (remembered count 1) (not (remembered told $?)) (not (remembered brief yes)) =>)
