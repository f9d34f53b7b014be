; veteran: the default soldier. It has the body and senses of `classic`.
;
; A soldier dodges the shots that it sees. So a squad spreads out, tells each
; other where everyone is, and fires from where the enemy is not looking.
;
; Rules of higher salience fire first, and each rule that chooses a goal waits
; for there to be none yet. So the goals below are in order of urgency.
; docs/tactics.md tells what each tactic is worth.

; ---- Habits

(deffacts training
   (tactic lead-target dodge save-rounds spare-friends)
   (tactic fire-on-the-move keep-watch sweep))

; These go by what friends report.
(deffacts teamwork
   (tactic focus-fire flank fall-back))

(defrule march-together
   (task (kind go-to))
   =>
   (assert (tactic keep-together)))

; ---- Sizing things up

(defrule outnumbered
   (declare (salience 200))
   (odds (enemies ?enemies&:(>= ?enemies 4)) (friends 0))
   =>
   (assert (outnumbered)))

; ---- The radio

; tactic share-sightings: friends join the fight, and know who is on their flank.
(defrule share-sightings
   (declare (salience 100))
   (enemy-on-sight)
   =>
   (assert (say enemy)))

; tactic share-other-sightings: the one who outflanks a friend is seldom anybody's target.
(defrule share-other-sightings
   (declare (salience 101))
   (enemy-on-sight)
   =>
   (assert (say other-enemies)))

; tactic share-positions: friends flank away from it, and tell its steps from an enemy's.
(deffacts share-positions
   (say position))

; tactic share-items: friends know where to heal and rearm.
(deffacts share-items
   (say item))

; tactic call-for-help: the other squads of its side come too.
(defrule call-for-help
   (declare (salience 100))
   (danger)
   (outnumbered)
   =>
   (assert (say help allies)))

; This says nothing unless the leader has an evolved combat program.
(defrule teach
   (declare (salience 100))
   (leader)
   =>
   (assert (say program)))

; ---- Staying alive

; tactic heal: it slips away when nobody is looking.
(defrule retreat-to-health
   (declare (salience 90))
   (not (goal $?))
   (not (health-ok))
   (not (enemy-on-sight))
   (item (kind health))
   =>
   (assert (goal seek-health)))

; tactic rearm: it fetches rounds before the last are gone.
(defrule rearm
   (declare (salience 85))
   (not (goal $?))
   (not (ammo-ok))
   (not (enemy-near))
   =>
   (assert (goal seek-ammo)))

; tactic give-ground: alone, it runs from four.
(defrule give-ground
   (declare (salience 80))
   (not (goal $?))
   (danger)
   (outnumbered)
   =>
   (assert (goal flee)))

; ---- Fighting

(defrule fight-hand-to-hand
   (declare (salience 62))
   (not (goal $?))
   (enemy-near)
   (not (ammo-ok))
   =>
   (assert (goal attack-near)))

; An enemy that has stepped out of sight, or that a friend reports, is a target too.
(defrule fight
   (declare (salience 60))
   (not (goal $?))
   (or (danger) (exists (enemy)))
   =>
   (assert (goal attack-far)))

; ---- Between fights

(defrule answer-a-call
   (declare (salience 40))
   (not (goal $?))
   (help-call)
   (health-ok)
   =>
   (assert (goal backup)))

(defrule search
   (declare (salience 10))
   (not (goal $?))
   =>
   (assert (goal seek-enemy)))
