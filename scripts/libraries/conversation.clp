; muss rules, version 2
; What all conversations share. The other libraries build on it, and so can a protocol of your own.
;
; One habit makes up for lost messages. Whoever asks says it again each second, until it is answered or its deadline
; has come. Whoever is asked does the work once, and answers each repeat from memory: see muss.serving.

; The steps of a decision, as saliences. Your own rules fire between "before" and "after".
(defglobal
   ?*muss.recall* = 10000
   ?*muss.read* = 9900
   ?*muss.tidy* = 9500
   ?*muss.before* = 9000
   ?*muss.after* = -9000
   ?*muss.otherwise* = -9500
   ?*muss.speak* = -9900
   ?*muss.keep* = -10000)

(defglobal
   ; For a question that comes with no :reply-by.
   ?*muss.default-seconds* = 60
   ?*muss.result-seconds* = 30
   ; As long as any match.
   ?*muss.note-seconds* = 86400
   ?*muss.me* = nil
   ?*muss.count* = 0)

; MEMORY. A (muss.kept …) fact outlives its decision, as a note.

(defrule muss.begin
   (declare (salience ?*muss.recall*))
   (self (name ?me))
   =>
   (bind ?*muss.me* ?me)
   ; A wrong value in a slot is then an error at the line that asserts it.
   (set-dynamic-constraint-checking TRUE))

(defrule muss.recall-the-count
   (declare (salience ?*muss.recall*))
   (remembered muss.count ?count)
   =>
   (bind ?*muss.count* ?count))

(defrule muss.recall
   (declare (salience ?*muss.recall*))
   (remembered muss.kept $?fields end)
   =>
   (assert (muss.kept ?fields)))

(defrule muss.keep
   (declare (salience ?*muss.keep*))
   =>
   (assert (forget muss.kept) (remember-for ?*muss.note-seconds* muss.count ?*muss.count*))
   (do-for-all-facts ((?fact muss.kept)) TRUE
      (assert (remember-for ?*muss.note-seconds* muss.kept ?fact:implied end))))

(deffunction muss.count-kept (?kind)
   (length$ (find-all-facts ((?fact muss.kept)) (eq (nth$ 1 ?fact:implied) ?kind))))

; MESSAGES

(deftemplate muss.heard
   (slot number) (slot act) (slot from) (slot id) (slot protocol) (slot deadline) (multislot term))

(deffunction muss.new-id ()
   (bind ?*muss.count* (+ ?*muss.count* 1))
   (sym-cat ?*muss.me* - ?*muss.count*))

(deffunction muss.send (?act ?to ?id ?protocol $?term)
   (assert (say ?act ?to ?term :conversation-id ?id :protocol ?protocol)))

(deffunction muss.fipa-name (?act)
   (switch ?act
      (case tell then inform)
      (case achieve then request)
      (case sorry then refuse)
      (case not-understood then refuse)
      (case error then failure)
      (default ?act)))

; For a message that comes with no :protocol.
(deffunction muss.usual-protocol (?act)
   (switch ?act
      (case request then fipa-request)
      (case subscribe then fipa-subscribe)
      (case cancel then fipa-subscribe)
      (default fipa-contract-net)))

(defrule muss.read
   (declare (salience ?*muss.read*))
   (time (seconds ?now))
   (message (number ?n) (performative ?word) (sender ?from&~nil) (conversation-id ?id&~nil) (term $?term))
   (or (parameter ?n protocol ?protocol)
       (and (not (parameter ?n protocol ?)) (muss.none ?protocol)))
   (or (parameter ?n reply-by ?deadline)
       (and (not (parameter ?n reply-by ?)) (muss.none ?deadline)))
   =>
   (bind ?act (muss.fipa-name ?word))
   (assert (muss.heard (number ?n) (act ?act) (from ?from) (id ?id) (term ?term)
      (protocol (if (eq ?protocol nil) then (muss.usual-protocol ?act) else ?protocol))
      (deadline (if (numberp ?deadline) then ?deadline else (+ ?now ?*muss.default-seconds*))))))

(deffacts muss.for-a-missing-parameter (muss.none nil))

; ASKING. (muss.kept asking ID PROTOCOL ACT TO DEADLINE TERM…) is repeated until it is retracted.

; "how" is inform, refuse, failure, silence or no-bids.
(deftemplate muss.result
   (slot id) (slot protocol) (slot how) (slot partner) (multislot term) (multislot answer) (slot new (default TRUE)))

(deffunction muss.status (?how) (if (eq ?how inform) then done else failed))

(deffunction muss.why (?how) (if (eq ?how inform) then nil else ?how))

(defrule muss.say-if-due
   (declare (salience ?*muss.speak*))
   (muss.kept asking ?id ?protocol ?act ?to ?deadline $?term)
   (not (remembered muss.said ?id ?act $?term yes))
   =>
   (assert (say ?act ?to ?term :conversation-id ?id :protocol ?protocol :reply-by ?deadline)
           (remember-for 1 muss.said ?id ?act ?term yes)))

; After a call for proposals, a refusal may be a late answer to the call. A subscription has many informs.
(deffunction muss.is-last-word (?asked ?act)
   (switch ?asked
      (case request then (member$ ?act (create$ inform failure refuse)))
      (case accept-proposal then (member$ ?act (create$ inform failure)))
      (case subscribe then (member$ ?act (create$ failure refuse)))
      (default FALSE)))

(defrule muss.end-with-the-last-word
   (declare (salience ?*muss.tidy*))
   ?asking <- (muss.kept asking ?id ?protocol ?asked ?to ? $?term)
   (muss.heard (id ?id) (from ?to) (act ?act&:(muss.is-last-word ?asked ?act)) (term $?answer))
   =>
   (retract ?asking)
   (assert (muss.result (id ?id) (protocol ?protocol) (how ?act) (partner ?to) (term ?term) (answer ?answer))))

(defrule muss.end-in-silence
   (declare (salience (- ?*muss.tidy* 1)))
   (time (seconds ?now))
   ?asking <- (muss.kept asking ?id ?protocol ~cfp ?to ?deadline&:(>= ?now ?deadline) $?term)
   =>
   (retract ?asking)
   (assert (muss.result (id ?id) (protocol ?protocol) (how silence) (partner ?to) (term ?term))))

; A result stands for a while, and then for as long as the brain asks for the same thing. So nothing is asked twice.

(defrule muss.keep-a-result
   (declare (salience ?*muss.after*))
   (time (seconds ?now))
   (muss.result (new TRUE) (protocol ?protocol) (how ?how) (partner ?partner) (term $?term) (answer $?answer))
   =>
   (assert (muss.kept result (+ ?now ?*muss.result-seconds*) ?protocol ?how ?partner ?term :answer ?answer)))

(defrule muss.recall-a-result
   (declare (salience ?*muss.recall*))
   (remembered muss.kept result ? ?protocol ?how ?partner $?term :answer $?answer end)
   =>
   (assert (muss.result (new FALSE) (protocol ?protocol) (how ?how) (partner ?partner) (term ?term) (answer ?answer))))

(defrule muss.forget-a-result
   (declare (salience ?*muss.speak*))
   (time (seconds ?now))
   ?result <- (muss.kept result ?until&:(>= ?now ?until) ?protocol ? ? $?term :answer $?)
   (not (muss.wanted ?protocol $?term))
   =>
   (retract ?result))
