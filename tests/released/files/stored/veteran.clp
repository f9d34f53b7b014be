; veteran: the default soldier. It has the body and senses of `classic`, and
; mends what that brain does badly.
;
; Rules of higher salience fire first, and each rule that chooses a goal waits
; for there to be none yet. So the goals below are in order of urgency.

; ---- Habits

(deffacts training
   (tactic lead-target spare-friends save-rounds focus-fire)
   (tactic dodge fire-on-the-move keep-watch sweep))

; A squad with no task keeps together by its leader's orders, and is better off at full speed.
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

(defrule note-a-fight
   (declare (salience 200))
   (enemy-on-sight)
   =>
   (assert (remember-for 8 fought)))

; ---- The radio

(defrule share-sightings
   (declare (salience 100))
   (enemy-on-sight)
   =>
   (assert (say enemy)))

; Friends who know where it is keep out of its way, and can tell an enemy's steps from its own.
(deffacts keep-in-touch
   (say position)
   (say item))

; This says nothing unless the leader has an evolved combat program.
(defrule teach
   (declare (salience 100))
   (leader)
   =>
   (assert (say program)))

(defrule call-for-help
   (declare (salience 100))
   (danger)
   (or (outnumbered) (not (health-ok)))
   =>
   (assert (say help allies)))

; A leader keeps its squad together by sending it where it is going itself.
(defrule lead-the-search
   (declare (salience -100))
   (leader)
   (goal seek-enemy|backup|hold)
   (not (task))
   =>
   (assert (say rally)))

; ---- Staying alive

; Shots from someone that it cannot see cannot be answered.
(defrule duck-an-unseen-gun
   (declare (salience 95))
   (not (goal $?))
   (under-attack)
   (not (enemy-on-sight))
   (not (health-ok))
   (cover)
   =>
   (assert (goal seek-cover)))

; It slips away when nobody is looking, because one who runs straight is easy to hit.
(defrule retreat-to-health
   (declare (salience 90))
   (not (goal $?))
   (not (health-ok))
   (not (enemy-on-sight))
   (item (kind health))
   =>
   (assert (goal seek-health)))

(defrule rearm
   (declare (salience 85))
   (not (goal $?))
   (not (ammo-ok))
   (not (enemy-near))
   =>
   (assert (goal seek-ammo)))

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

(defrule fight
   (declare (salience 60))
   (not (goal $?))
   (enemy-on-sight)
   =>
   (assert (goal attack-far)))

; An enemy that has stepped out of sight, or that a friend reports, is still a target.
(defrule press-on
   (declare (salience 55))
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

(defrule patch-up
   (declare (salience 35))
   (not (goal $?))
   (self (health ?health&:(<= ?health 60)))
   (item (kind health))
   =>
   (assert (goal seek-health)))

(defrule top-up
   (declare (salience 34))
   (not (goal $?))
   (self (ammo ?ammo&:(<= ?ammo 40)))
   (item (kind ammo))
   =>
   (assert (goal seek-ammo)))

(defrule wait-for-the-squad
   (declare (salience 30))
   (not (goal $?))
   (leader)
   (exists (friend))
   (not (team-near))
   (not (task))
   =>
   (assert (goal hold)))

(defrule secure-the-ground
   (declare (salience 20))
   (not (goal $?))
   (remembered fought)
   (not (sound))
   (not (task))
   =>
   (assert (goal patrol)))

(defrule search
   (declare (salience 10))
   (not (goal $?))
   =>
   (assert (goal seek-enemy)))
