; Pursues each goal for two seconds, with every tactic, and says every kind of news.

(defglobal ?*goals* = (create$ patrol seek-enemy attack-far attack-near attack-cover flee seek-friend seek-health
                               seek-ammo seek-cover backup hold))

(deffacts training
   (tactic lead-target spare-friends save-rounds focus-fire dodge)
   (tactic fire-on-the-move keep-watch sweep keep-together))

(defrule each-goal-in-turn
   (time (seconds ?now&:(< ?now 24)))
   =>
   (assert (goal (nth$ (+ 1 (div ?now 2)) ?*goals*))))

(defrule walk (time (seconds 24|25)) => (assert (goal go-to 4 -4) (say rally)))
(defrule attack-by-name (time (seconds 26)) (enemy (name ?who)) => (assert (goal attack-far ?who)))
(defrule close-in-by-name (time (seconds 27)) (enemy (name ?who)) => (assert (goal attack-near ?who)))
(defrule take-cover-by-name (time (seconds 28)) (enemy (name ?who)) => (assert (goal attack-cover ?who)))

(defrule news => (assert (say enemy) (say position allies) (say item side)))
(defrule question (time (seconds 1)) => (assert (say ask-position)) (printout t "asked" crlf))
(defrule call (time (seconds 18)) => (assert (say help side) (say program)))
(defrule order-to-go (time (seconds 29)) => (assert (say order go-to 1 2)))
(defrule order-to-attack (time (seconds 34)) => (assert (say order attack grunt-1)))
(defrule order-to-hold (time (seconds 39)) => (assert (say order hold)))
(defrule own-message (time (seconds 2)) => (assert (say propose scout-2 "<swap/>" :reply-with p1)))
