; muss rules, version 2
; One agent asks another to do something: request, then refuse or agree, then inform or failure.
;
;   (require muss.request)
;   (deffacts wishes (request.ask (to bob) (term ammo)))
;   (defrule show (request.result (new TRUE) (status done) (answer ammo ?n)) => (println ?n))
;   (defrule serve (request.task (term ammo)) (self (ammo ?n))
;      => (assert (request.reply (term ammo) (act inform) (answer ammo ?n))))

(require muss.serving)

; THE ONE WHO ASKS

; You assert it, once or at every decision.
(deftemplate request.ask
   (slot to (type SYMBOL) (default ?NONE))
   (multislot term (cardinality 1 ?VARIABLE) (default ?NONE))
   (slot seconds (type NUMBER) (range 1 ?VARIABLE) (default 30)))

; You get it. "new" is TRUE in the first decision that has it.
(deftemplate request.result
   (multislot term) (slot partner) (slot status) (slot why) (multislot answer) (slot new))

(defrule request.start
   (declare (salience ?*muss.after*))
   (time (seconds ?now))
   (request.ask (to ?to) (term $?term) (seconds ?seconds))
   (not (muss.kept asking ? ? request ?to ? $?term))
   (not (muss.result (protocol fipa-request) (partner ?to) (term $?term)))
   =>
   (assert (muss.kept asking (muss.new-id) fipa-request request ?to (+ ?now ?seconds) ?term)))

(defrule request.still-wanted
   (declare (salience ?*muss.after*))
   (request.ask (term $?term))
   =>
   (assert (muss.wanted fipa-request ?term)))

(defrule request.show-a-result
   (declare (salience ?*muss.before*))
   (muss.result (protocol fipa-request) (how ?how) (partner ?partner) (term $?term) (answer $?answer) (new ?new))
   =>
   (assert (request.result (term ?term) (partner ?partner) (status (muss.status ?how)) (why (muss.why ?how))
      (answer ?answer) (new ?new))))

; THE ONE WHO IS ASKED

; You get it, until you give your last word or its deadline comes.
(deftemplate request.task (slot from) (multislot term) (slot deadline) (slot new))

; You assert it. It answers each task with that term, or only the one from "to". No reply at first is a refusal.
(deftemplate request.reply
   (multislot term (cardinality 1 ?VARIABLE) (default ?NONE))
   (slot to (default nil))
   (slot act (allowed-values agree refuse inform failure) (default ?NONE))
   (multislot answer))

(deffacts request.serves (muss.serves fipa-request request))

(defrule request.show-a-task
   (declare (salience ?*muss.before*))
   (muss.kept task fipa-request ?from ?id ?deadline ?state&new|working $?term)
   (not (request.agreed ?from ?id))
   =>
   (assert (request.task (from ?from) (term ?term) (deadline ?deadline) (new (eq ?state new)))))

(defrule request.finish
   (declare (salience ?*muss.after*))
   (muss.kept task fipa-request ?from ?id ? new|working $?term)
   (request.reply (term $?term) (to nil|?from) (act ?act&~agree) (answer $?answer))
   =>
   (assert (muss.reply ?from ?id ?act ?answer)))

(defrule request.agree
   (declare (salience (- ?*muss.after* 1)))
   ?task <- (muss.kept task fipa-request ?from ?id ?deadline new $?term)
   (request.reply (term $?term) (to nil|?from) (act agree) (answer $?answer))
   =>
   (retract ?task)
   (assert (request.agreed ?from ?id) (muss.kept task fipa-request ?from ?id ?deadline working ?term))
   (muss.send agree ?from ?id fipa-request (if (> (length$ ?answer) 0) then ?answer else ?term)))

(defrule request.refuse
   (declare (salience ?*muss.otherwise*))
   (muss.kept task fipa-request ?from ?id ? new $?)
   =>
   (assert (muss.reply ?from ?id refuse)))
