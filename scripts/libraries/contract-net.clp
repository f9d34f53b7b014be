; muss rules, version 2
; The contract net. A manager calls for bids on each job, and awards it to the cheapest: cfp, then propose or refuse,
; then accept-proposal or reject-proposal, then inform or failure.
;
;   (require muss.contract-net)
;   (deffacts jobs (contract-net.announce (term job t1 3 4)))
;   (defrule show (contract-net.result (new TRUE) (term job ?name $?) (status ?status)) => (println ?name " " ?status))
;   (defrule bid (contract-net.call (term $?job)) => (assert (contract-net.bid (term ?job) (cost 7))))
;   (defrule work (contract-net.job (term job ? ?x ?z)) (self (x ?x) (z ?z))
;      => (assert (contract-net.reply (act inform))))

(require muss.bidding)

; THE MANAGER

; You assert it, once or at every decision. A call takes at most "wait". The manager goes on calling for "seconds",
; and the winner has as long for the work.
(deftemplate contract-net.announce
   (multislot term (cardinality 1 ?VARIABLE) (default ?NONE))
   (slot seconds (type NUMBER) (range 1 ?VARIABLE) (default 60))
   (slot wait (type NUMBER) (range 1 ?VARIABLE) (default 5)))

; You get it. "new" is TRUE in the first decision that has it.
(deftemplate contract-net.result
   (multislot term) (slot partner) (slot status) (slot why) (multislot answer) (slot new))

; A job is (muss.kept job STATE ID PLACE GIVE-UP-AT SECONDS WAIT TERM…). Its state is waiting or taken.
(deffunction contract-net.enqueue ($?details)
   (assert (muss.kept job waiting (muss.new-id) ?*muss.count* ?details)))

(deffunction contract-net.try-again (?now ?give-up-at ?seconds ?wait $?term)
   (if (< ?now ?give-up-at)
    then (contract-net.enqueue ?give-up-at ?seconds ?wait ?term)
    else (assert (muss.result (protocol fipa-contract-net) (how no-bids) (term ?term)))))

; The newest fact fires first, so it takes two rules to keep the jobs in the order of their announcing.
(defrule contract-net.notice
   (declare (salience ?*muss.after*))
   (contract-net.announce (term $?term) (seconds ?seconds) (wait ?wait))
   =>
   (assert (muss.wanted fipa-contract-net ?term) (contract-net.noticed ?seconds ?wait ?term)))

(defrule contract-net.start
   (declare (salience (- ?*muss.after* 1)))
   (time (seconds ?now))
   (contract-net.noticed ?seconds ?wait $?term)
   (not (muss.kept job ? ? ? ? ? ? $?term))
   (not (muss.result (protocol fipa-contract-net) (term $?term)))
   =>
   (contract-net.enqueue (+ ?now ?seconds) ?seconds ?wait ?term))

; It holds one call at a time, so that a bidder is not awarded two jobs at once.
(defrule contract-net.call-for-the-next-job
   (declare (salience ?*muss.otherwise*))
   (time (seconds ?now))
   (not (muss.kept asking ? fipa-contract-net cfp $?))
   (not (muss.closed ? fipa-contract-net $?))
   (not (remembered muss.paused))
   ?job <- (muss.kept job waiting ?id ?place ?give-up-at ?seconds ?wait $?term)
   (not (muss.kept job waiting ? ?earlier&:(< ?earlier ?place) $?))
   =>
   (muss.call ?id fipa-contract-net (+ ?now ?wait) ?term)
   (retract ?job)
   (assert (muss.kept job taken ?id ?place ?give-up-at ?seconds ?wait ?term)))

(defrule contract-net.award
   (declare (salience ?*muss.before*))
   (time (seconds ?now))
   (muss.best ?id ?winner)
   (muss.kept job taken ?id ? ? ?seconds ? $?term)
   =>
   (muss.award ?id fipa-contract-net ?winner (+ ?now ?seconds) ?term))

(defrule contract-net.pause-without-bids
   (declare (salience ?*muss.before*))
   (time (seconds ?now))
   (muss.closed ?id $?)
   (not (muss.bid ?id $?))
   ?job <- (muss.kept job taken ?id ? $?details)
   =>
   (retract ?job)
   (assert (remember-for 1 muss.paused))
   (contract-net.try-again ?now (expand$ ?details)))

; Only "busy" proves that the job was not begun. After silence it may have been done, so nobody else gets it.
(defrule contract-net.finish
   (declare (salience ?*muss.tidy*))
   (time (seconds ?now))
   ?result <- (muss.result (id ?id) (how ?how) (answer $?answer))
   ?job <- (muss.kept job taken ?id ? $?details)
   =>
   (retract ?job)
   (if (and (eq ?how failure) (eq ?answer (create$ busy)))
    then (retract ?result)
         (contract-net.try-again ?now (expand$ ?details))))

(defrule contract-net.show-a-result
   (declare (salience ?*muss.before*))
   (muss.result (protocol fipa-contract-net) (how ?how) (partner ?partner) (term $?term) (answer $?answer) (new ?new))
   =>
   (assert (contract-net.result (term ?term) (partner ?partner) (status (muss.status ?how)) (why (muss.why ?how))
      (answer ?answer) (new ?new))))

; THE BIDDER. It does one job at a time, and refuses calls meanwhile.

; You get it, and assert a bid with the same term. No bid is a refusal.
(deftemplate contract-net.call (slot from) (multislot term))

(deftemplate contract-net.bid
   (multislot term (cardinality 1 ?VARIABLE) (default ?NONE))
   (slot cost (type NUMBER) (default ?NONE)))

; You get it, until you assert a reply or its deadline comes.
(deftemplate contract-net.job (slot from) (multislot term) (slot deadline) (slot new))

(deftemplate contract-net.reply (slot act (allowed-values inform failure) (default ?NONE)) (multislot answer))

(deffacts contract-net.serves (muss.serves fipa-contract-net accept-proposal))

(defrule contract-net.go-on-working
   (declare (salience (+ ?*muss.before* 3)))
   (muss.kept task fipa-contract-net ?from ?id ?deadline working $?term)
   (not (contract-net.busy $?))
   =>
   (assert (contract-net.busy ?from ?id) (contract-net.job (from ?from) (term ?term) (deadline ?deadline) (new FALSE))))

(defrule contract-net.begin-working
   (declare (salience (+ ?*muss.before* 2)))
   ?task <- (muss.kept task fipa-contract-net ?from ?id ?deadline new $?term)
   (not (contract-net.busy $?))
   =>
   (retract ?task)
   (assert (contract-net.busy ?from ?id) (contract-net.job (from ?from) (term ?term) (deadline ?deadline) (new TRUE))
           (muss.kept task fipa-contract-net ?from ?id ?deadline working ?term)))

(defrule contract-net.be-busy
   (declare (salience (+ ?*muss.before* 1)))
   (muss.kept task fipa-contract-net ?from ?id ? new $?)
   =>
   (assert (muss.reply ?from ?id failure busy)))

(defrule contract-net.show-a-call
   (declare (salience ?*muss.before*))
   (muss.heard (protocol fipa-contract-net) (act cfp) (from ?from) (term $?term))
   (not (contract-net.busy $?))
   =>
   (assert (contract-net.call (from ?from) (term ?term))))

(defrule contract-net.propose
   (declare (salience ?*muss.after*))
   (muss.heard (protocol fipa-contract-net) (act cfp) (number ?n) (term $?term))
   (contract-net.bid (term $?term) (cost ?cost))
   (not (contract-net.busy $?))
   (not (muss.proposal ?n $?))
   =>
   (assert (muss.proposal ?n cost ?cost)))

(defrule contract-net.report
   (declare (salience ?*muss.after*))
   (contract-net.busy ?from ?id)
   (contract-net.reply (act ?act) (answer $?answer))
   =>
   (assert (muss.reply ?from ?id ?act ?answer)))
