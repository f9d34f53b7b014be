; muss rules, version 2
; A call for proposals, which the contract net and the auctions share: cfp to the whole side, then propose or refuse
; from each bidder, then accept-proposal to one and reject-proposal to the rest.
;
; A call closes when every known bidder has answered, or at its deadline. At first the whole roster counts as bidders.
; One that lets a call pass is not waited for again, until it answers another.
;
; (muss.call ID PROTOCOL DEADLINE TERM…) opens a call. When it closes there are (muss.closed ID PROTOCOL TERM…),
; (muss.bid ID WHO AMOUNT) for each proposal, and (muss.best ID WHO) for the lowest amount and then the first name.

(require muss.serving)

; A longer roster is not taken for bidders, and the first call then runs to its deadline.
(defglobal ?*muss.max-guessed-bidders* = 32)

(deffunction muss.call (?id ?protocol ?deadline $?term)
   (assert (muss.kept asking ?id ?protocol cfp side ?deadline ?term)))

(deffunction muss.last-number ($?term)
   (bind ?last (if (> (length$ ?term) 0) then (nth$ (length$ ?term) ?term) else nil))
   (if (numberp ?last) then ?last else nil))

; An auction's rounds share one conversation, so an answer names its price.
(deffunction muss.is-stale (?protocol ?call ?answer)
   (and (neq ?protocol fipa-contract-net)
        (numberp (muss.last-number ?answer))
        (<> (muss.last-number ?answer) (muss.last-number ?call))))

; The bidder "nil" stands for those that are not known yet. It never answers.
(defrule muss.guess-the-bidders
   (declare (salience (+ ?*muss.tidy* 1)))
   (muss.kept asking ? ?protocol cfp $?)
   (not (muss.kept bidder ?protocol ?))
   (not (muss.closed ? ?protocol $?))
   =>
   (bind ?roster (find-all-facts ((?member roster)) TRUE))
   (if (< 1 (length$ ?roster) (+ ?*muss.max-guessed-bidders* 1))
    then (foreach ?member ?roster
            (bind ?name (fact-slot-value ?member name))
            (if (neq ?name ?*muss.me*) then (assert (muss.kept bidder ?protocol ?name))))
    else (assert (muss.kept bidder ?protocol nil))))

(defrule muss.meet-a-bidder
   (declare (salience ?*muss.tidy*))
   (muss.heard (id ?id) (act propose|refuse) (from ?who))
   (muss.kept asking ?id ?protocol cfp $?)
   (not (muss.closed ?id $?))
   =>
   (assert (muss.kept bidder ?protocol ?who)))

(defrule muss.note-an-answer
   (declare (salience ?*muss.tidy*))
   (muss.heard (id ?id) (act ?act&propose|refuse) (from ?who) (term $?answer))
   (muss.kept asking ?id ?protocol cfp ? ? $?call&:(not (muss.is-stale ?protocol ?call ?answer)))
   (not (muss.kept answer ?id ?who ?))
   (not (muss.closed ?id $?))
   =>
   (assert (muss.kept answer ?id ?who (if (eq ?act propose) then (muss.last-number ?answer) else nil))))

; Each protocol closes one call in a decision.
(defrule muss.close
   (declare (salience (- ?*muss.tidy* 1)))
   (time (seconds ?now))
   ?call <- (muss.kept asking ?id ?protocol cfp ? ?deadline $?term)
   (not (muss.closed ? ?protocol $?))
   (or (test (>= ?now ?deadline))
       (forall (muss.kept bidder ?protocol ?who) (muss.kept answer ?id ?who ?)))
   =>
   (retract ?call)
   (assert (muss.closed ?id ?protocol ?term)))

(defrule muss.open-an-answer
   (declare (salience (- ?*muss.tidy* 2)))
   (muss.closed ?id $?)
   ?answer <- (muss.kept answer ?id ?who ?amount)
   =>
   (retract ?answer)
   (assert (muss.answered ?id ?who))
   (if (numberp ?amount) then (assert (muss.bid ?id ?who ?amount))))

(defrule muss.drop-a-silent-bidder
   (declare (salience (- ?*muss.tidy* 3)))
   (muss.closed ?id ?protocol $?)
   ?bidder <- (muss.kept bidder ?protocol ?who)
   (not (muss.answered ?id ?who))
   =>
   (retract ?bidder))

(defrule muss.find-the-best-bid
   (declare (salience (- ?*muss.tidy* 3)))
   (muss.bid ?id ?who ?amount)
   (not (muss.bid ?id ?other ?less&:(or (< ?less ?amount) (and (= ?less ?amount) (< (str-compare ?other ?who) 0)))))
   =>
   (assert (muss.best ?id ?who)))

; Accepts one bid, and rejects the others.
(deffunction muss.award (?id ?protocol ?winner ?deadline $?term)
   (assert (muss.kept asking ?id ?protocol accept-proposal ?winner ?deadline ?term))
   (do-for-all-facts ((?bid muss.bid)) (and (eq (nth$ 1 ?bid:implied) ?id) (neq (nth$ 2 ?bid:implied) ?winner))
      (muss.send reject-proposal (nth$ 2 ?bid:implied) ?id ?protocol ?term)))

; A bidder's library asserts (muss.proposal NUMBER TERM…) for the call with that number. Any other call is refused.

(defrule muss.propose
   (declare (salience ?*muss.otherwise*))
   (muss.heard (act cfp) (from ?from) (id ?id) (protocol ?protocol) (number ?n))
   (muss.proposal ?n $?term)
   =>
   (muss.send propose ?from ?id ?protocol ?term))

(defrule muss.refuse-a-call
   (declare (salience ?*muss.otherwise*))
   (muss.serves ?protocol accept-proposal)
   (muss.heard (act cfp) (from ?from) (id ?id) (protocol ?protocol) (number ?n) (term ?name $?rest))
   (not (muss.proposal ?n $?))
   =>
   (muss.send refuse ?from ?id ?protocol ?name ?rest))
