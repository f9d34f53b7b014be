; muss rules, version 2
; One agent follows a value of another's: subscribe, then refuse or agree, then inform at each change, until cancel.
; The subscriber renews it each second, and each renewal is answered with the value. So a lost change is made good,
; and either side notices when the other has gone.
;
;   (require muss.subscribe)
;   (deffacts wishes (subscribe.to (publisher bob) (term ammo)))
;   (defrule show (subscribe.value (new TRUE) (answer ammo ?n)) => (println ?n))
;   (defrule publish (self (ammo ?n)) => (assert (subscribe.publish (term ammo) (answer ammo ?n))))

(require muss.conversation)

(defglobal ?*subscribe.max-subscribers* = 100)

; THE SUBSCRIBER

; You assert it at every decision, and stop to cancel it. It fails if the publisher is silent for "seconds".
(deftemplate subscribe.to
   (slot publisher (type SYMBOL) (default ?NONE))
   (multislot term (cardinality 1 ?VARIABLE) (default ?NONE))
   (slot seconds (type NUMBER) (range 1 ?VARIABLE) (default 15)))

; You get the latest value. "new" is TRUE in the first decision that has it.
(deftemplate subscribe.value (multislot term) (slot partner) (multislot answer) (slot new))

; You get it if the subscription fails.
(deftemplate subscribe.result
   (multislot term) (slot partner) (slot status) (slot why) (multislot answer) (slot new))

(defrule subscribe.start
   (declare (salience ?*muss.after*))
   (time (seconds ?now))
   (subscribe.to (publisher ?to) (term $?term) (seconds ?seconds))
   (not (muss.kept asking ? ? subscribe ?to ? $?term))
   (not (muss.result (protocol fipa-subscribe) (partner ?to) (term $?term)))
   =>
   (bind ?id (muss.new-id))
   (assert (muss.kept asking ?id fipa-subscribe subscribe ?to (+ ?now ?seconds) ?term)
           (muss.kept patience ?id ?seconds)))

(defrule subscribe.still-wanted
   (declare (salience ?*muss.after*))
   (subscribe.to (term $?term))
   =>
   (assert (muss.wanted fipa-subscribe ?term)))

(defrule subscribe.extend
   (declare (salience (+ ?*muss.tidy* 1)))
   (time (seconds ?now))
   (muss.kept patience ?id ?seconds)
   ?asking <- (muss.kept asking ?id ? subscribe ?to ?deadline&:(< ?deadline (+ ?now ?seconds)) $?term)
   (muss.heard (id ?id) (from ?to) (act inform))
   =>
   (retract ?asking)
   (assert (muss.kept asking ?id fipa-subscribe subscribe ?to (+ ?now ?seconds) ?term)))

(defrule subscribe.note-a-change
   (declare (salience (- ?*muss.tidy* 1)))
   (muss.kept asking ?id ? subscribe ?to $?)
   (muss.heard (id ?id) (from ?to) (act inform) (number ?n) (term $?answer))
   (not (muss.heard (id ?id) (from ?to) (act inform) (number ?later&:(> ?later ?n))))
   (not (muss.kept value ?id $?answer))
   =>
   (assert (subscribe.changed ?id ?answer) (muss.kept value ?id ?answer)))

(defrule subscribe.forget-the-old-value
   (declare (salience ?*muss.tidy*))
   (subscribe.changed ?id $?answer)
   ?value <- (muss.kept value ?id $?old&:(neq ?old ?answer))
   =>
   (retract ?value))

(defrule subscribe.show-a-value
   (declare (salience ?*muss.before*))
   (muss.kept asking ?id ? subscribe ?to ? $?term)
   (muss.kept value ?id $?answer)
   =>
   (bind ?new (any-factp ((?change subscribe.changed)) (eq (nth$ 1 ?change:implied) ?id)))
   (assert (subscribe.value (term ?term) (partner ?to) (answer ?answer) (new ?new))))

(defrule subscribe.show-a-result
   (declare (salience ?*muss.before*))
   (muss.result (protocol fipa-subscribe) (how ?how) (partner ?partner) (term $?term) (answer $?answer) (new ?new))
   =>
   (assert (subscribe.result (term ?term) (partner ?partner) (status failed) (why ?how) (answer ?answer) (new ?new))))

(defrule subscribe.cancel
   (declare (salience ?*muss.otherwise*))
   ?asking <- (muss.kept asking ?id ? subscribe ?to ? $?term)
   (not (subscribe.to (publisher ?to) (term $?term)))
   =>
   (retract ?asking)
   (muss.send cancel ?to ?id fipa-subscribe ?term))

(defrule subscribe.forget-what-has-ended
   (declare (salience ?*muss.speak*))
   ?fact <- (muss.kept value|patience ?id $?)
   (not (muss.kept asking ?id $?))
   =>
   (retract ?fact))

; THE PUBLISHER

; You get it for each subscriber.
(deftemplate subscribe.topic (slot from) (multislot term))

; You assert it at every decision, for all or only for "to". Without it, a subscription is refused or fails.
(deftemplate subscribe.publish
   (multislot term (cardinality 1 ?VARIABLE) (default ?NONE))
   (slot to (default nil))
   (multislot answer (cardinality 1 ?VARIABLE) (default ?NONE)))

(defrule subscribe.take-a-subscriber
   (declare (salience ?*muss.tidy*))
   (muss.heard (protocol fipa-subscribe) (act subscribe) (from ?from) (id ?id) (deadline ?deadline) (term ?name $?rest))
   (not (muss.kept topic ?from ?id $?))
   (not (subscribe.ended ?from ?id))
   =>
   (if (< (muss.count-kept topic) ?*subscribe.max-subscribers*)
    then (assert (muss.kept topic ?from ?id ?deadline ?name ?rest))))

(defrule subscribe.renew
   (declare (salience ?*muss.tidy*))
   ?topic <- (muss.kept topic ?from ?id ?old $?term)
   (muss.heard (act subscribe) (from ?from) (id ?id) (deadline ?deadline&:(> ?deadline ?old)))
   =>
   (retract ?topic)
   (assert (muss.kept topic ?from ?id ?deadline ?term)))

(defrule subscribe.drop-a-subscriber
   (declare (salience (- ?*muss.tidy* 1)))
   (time (seconds ?now))
   ?topic <- (muss.kept topic ?from ?id ?deadline $?)
   (or (test (>= ?now ?deadline)) (muss.heard (act cancel) (from ?from) (id ?id)))
   =>
   (assert (subscribe.ended ?from ?id))
   (retract ?topic))

(defrule subscribe.show-a-topic
   (declare (salience ?*muss.before*))
   (muss.kept topic ?from ? ? $?term)
   =>
   (assert (subscribe.topic (from ?from) (term ?term))))

; The first value that is found for a subscriber is the one.
(defrule subscribe.find-the-value
   (declare (salience ?*muss.after*))
   (muss.kept topic ?from ?id ? $?term)
   (subscribe.publish (term $?term) (to nil|?from) (answer $?answer))
   (not (subscribe.current ?from ?id $?))
   =>
   (assert (subscribe.current ?from ?id ?answer)))

(defrule subscribe.agree
   (declare (salience (- ?*muss.after* 1)))
   (muss.kept topic ?from ?id ? $?term)
   (subscribe.current ?from ?id $?)
   (not (muss.kept told ?from ?id $?))
   =>
   (muss.send agree ?from ?id fipa-subscribe ?term))

(defrule subscribe.inform
   (declare (salience ?*muss.otherwise*))
   (subscribe.current ?from ?id $?answer)
   (or (not (muss.kept told ?from ?id $?answer)) (muss.heard (act subscribe) (from ?from) (id ?id)))
   =>
   (assert (muss.kept told ?from ?id ?answer))
   (muss.send inform ?from ?id fipa-subscribe ?answer))

(defrule subscribe.refuse-or-fail
   (declare (salience ?*muss.otherwise*))
   ?topic <- (muss.kept topic ?from ?id ? $?term)
   (not (subscribe.current ?from ?id $?))
   =>
   (bind ?has-told (any-factp ((?fact muss.kept)) (eq (subseq$ ?fact:implied 1 3) (create$ told ?from ?id))))
   (assert (subscribe.ended ?from ?id))
   (retract ?topic)
   (muss.send (if ?has-told then failure else refuse) ?from ?id fipa-subscribe ?term))

(defrule subscribe.forget-what-was-told
   (declare (salience ?*muss.speak*))
   ?told <- (muss.kept told ?from ?id $?answer)
   (not (subscribe.current ?from ?id $?answer))
   =>
   (retract ?told))
