; muss rules, version 2
; English and Dutch auctions. The auctioneer calls one price after another, as cfp lot(ITEM, PRICE), and each bidder
; answers propose or refuse. An English price rises until one bidder is left. A Dutch price falls until one proposes.
;
;   (require muss.auction)
;   (deffacts lots (auction.sell (kind english) (item sword) (start 10) (step 5)))
;   (defrule show (auction.result (new TRUE) (winner ?who) (price ?price)) => (println ?who " pays " ?price))
;   (deffacts wishes (auction.limit (item sword) (price 40)))

(require muss.bidding)

(deffacts auction.protocols
   (auction.protocol english fipa-auction-english) (muss.serves fipa-auction-english accept-proposal)
   (auction.protocol dutch fipa-auction-dutch) (muss.serves fipa-auction-dutch accept-proposal))

; THE AUCTIONEER

; You assert it, once or at every decision. "reserve" is the lowest price of a Dutch auction. "wait" is the most
; seconds for each price, and for the winner to confirm.
(deftemplate auction.sell
   (slot kind (allowed-values english dutch) (default ?NONE))
   (slot item (type SYMBOL) (default ?NONE))
   (slot start (type NUMBER) (default ?NONE))
   (slot step (type NUMBER) (range 0.000001 ?VARIABLE) (default 1))
   (slot reserve (type NUMBER) (default 0))
   (slot wait (type NUMBER) (range 1 ?VARIABLE) (default 10)))

; You get it. "new" is TRUE in the first decision that has it.
(deftemplate auction.result (slot item) (slot status) (slot why) (slot winner) (slot price) (slot new))

; A sale is (muss.kept sale ID PROTOCOL ITEM STEP RESERVE WAIT).
(defrule auction.start
   (declare (salience ?*muss.after*))
   (time (seconds ?now))
   (auction.sell (kind ?kind) (item ?item) (start ?start) (step ?step) (reserve ?reserve) (wait ?wait))
   (auction.protocol ?kind ?protocol)
   (not (muss.kept sale ? ?protocol ?item $?))
   (not (muss.result (protocol ?protocol) (term lot ?item ?)))
   =>
   (bind ?id (muss.new-id))
   (assert (muss.kept sale ?id ?protocol ?item ?step ?reserve ?wait))
   (if (and (eq ?kind dutch) (< ?start ?reserve))
    then (assert (muss.result (id ?id) (protocol ?protocol) (how no-bids) (term lot ?item nil)))
    else (muss.call ?id ?protocol (+ ?now ?wait) lot ?item ?start)))

(defrule auction.still-wanted
   (declare (salience ?*muss.after*))
   (auction.sell (item ?item))
   (muss.result (protocol ?protocol) (term lot ?item ?price))
   =>
   (assert (muss.wanted ?protocol lot ?item ?price)))

; Of the four rules for a call that has closed, the first that fits decides.

(defrule auction.raise
   (declare (salience (+ ?*muss.before* 3)))
   (time (seconds ?now))
   (muss.closed ?id fipa-auction-english lot ?item ?price)
   (muss.kept sale ?id ? ? ?step ? ?wait)
   (muss.best ?id ?leader)
   (exists (muss.bid ?id ~?leader ?))
   =>
   (assert (auction.decided ?id) (muss.kept leader ?id ?leader ?price))
   (muss.call ?id fipa-auction-english (+ ?now ?wait) lot ?item (+ ?price ?step)))

(defrule auction.sell-to-the-bidder
   (declare (salience (+ ?*muss.before* 2)))
   (time (seconds ?now))
   (muss.closed ?id ?protocol lot ?item ?called)
   (muss.kept sale ?id ? ? ? ? ?wait)
   (or (and (muss.best ?id ?winner) (muss.bid ?id ?winner ?price))
       (and (not (muss.bid ?id $?)) (muss.kept leader ?id ?winner ?price)))
   (not (auction.decided ?id))
   =>
   (assert (auction.decided ?id))
   (muss.award ?id ?protocol ?winner (+ ?now ?wait) lot ?item ?price))

(defrule auction.lower
   (declare (salience (+ ?*muss.before* 1)))
   (time (seconds ?now))
   (muss.closed ?id fipa-auction-dutch lot ?item ?price)
   (muss.kept sale ?id ? ? ?step ?reserve&:(>= (- ?price ?step) ?reserve) ?wait)
   (not (auction.decided ?id))
   =>
   (assert (auction.decided ?id))
   (muss.call ?id fipa-auction-dutch (+ ?now ?wait) lot ?item (- ?price ?step)))

(defrule auction.give-up
   (declare (salience ?*muss.before*))
   (muss.closed ?id ?protocol lot ?item ?)
   (muss.kept sale ?id $?)
   (not (auction.decided ?id))
   =>
   (assert (muss.result (id ?id) (protocol ?protocol) (how no-bids) (term lot ?item nil))))

(defrule auction.forget-a-leader
   (declare (salience ?*muss.speak*))
   ?leader <- (muss.kept leader ?id ? ?price)
   (or (muss.kept leader ?id ? ?higher&:(> ?higher ?price)) (not (muss.kept sale ?id $?)))
   =>
   (retract ?leader))

(defrule auction.finish
   (declare (salience ?*muss.tidy*))
   (muss.result (id ?id) (how ?how) (partner ?winner) (term lot ?item ?price))
   ?sale <- (muss.kept sale ?id ?protocol $?)
   =>
   (retract ?sale)
   (muss.send inform side ?id ?protocol
      (if (eq ?how inform) then (create$ sold ?item ?winner ?price) else (create$ unsold ?item))))

(defrule auction.show-a-result
   (declare (salience ?*muss.before*))
   (auction.protocol ? ?protocol)
   (muss.result (protocol ?protocol) (how ?how) (partner ?winner) (term lot ?item ?price) (new ?new))
   =>
   (assert (auction.result (item ?item) (status (muss.status ?how)) (why (muss.why ?how)) (winner ?winner)
      (price ?price) (new ?new))))

; THE BIDDER

; You get it for each price that is called.
(deftemplate auction.call (slot from) (slot kind) (slot item) (slot price))

; You assert the most that you would pay. Without it, the call is refused.
(deftemplate auction.limit (slot item (default ?NONE)) (slot price (type NUMBER) (default ?NONE)))

; You get it in one decision, when you have won.
(deftemplate auction.won (slot from) (slot kind) (slot item) (slot price))

(defrule auction.show-a-call
   (declare (salience ?*muss.before*))
   (auction.protocol ?kind ?protocol)
   (muss.heard (protocol ?protocol) (act cfp) (from ?from) (term lot ?item ?price&:(numberp ?price)))
   =>
   (assert (auction.call (from ?from) (kind ?kind) (item ?item) (price ?price))))

(defrule auction.propose
   (declare (salience ?*muss.after*))
   (auction.protocol ? ?protocol)
   (muss.heard (protocol ?protocol) (act cfp) (number ?n) (term lot ?item ?price&:(numberp ?price)))
   (auction.limit (item ?item) (price ?limit&:(<= ?price ?limit)))
   =>
   (assert (muss.proposal ?n lot ?item ?price)))

(defrule auction.win
   (declare (salience ?*muss.before*))
   (auction.protocol ?kind ?protocol)
   (muss.kept task ?protocol ?from ?id ? new lot ?item ?price&:(numberp ?price))
   =>
   (assert (auction.won (from ?from) (kind ?kind) (item ?item) (price ?price)) (muss.reply ?from ?id inform)))

(defrule auction.fail-on-any-other-award
   (declare (salience ?*muss.otherwise*))
   (auction.protocol ? ?protocol)
   (muss.kept task ?protocol ?from ?id ? new $?)
   =>
   (assert (muss.reply ?from ?id failure)))
