; muss rules, version 2
; Being asked to do something. The work is done once, and each repeat of the question gets the same last word.
;
; With (muss.serves PROTOCOL ACT), each such message becomes (muss.kept task PROTOCOL FROM ID DEADLINE STATE TERM…).
; Its state is new, then working, and then its last word, which (muss.reply FROM ID ACT ANSWER…) gives.

(require muss.conversation)

; A task is remembered until its deadline. A question beyond this many has to be repeated until there is room.
(defglobal ?*muss.max-tasks* = 100)

(defrule muss.forget-a-task
   (declare (salience ?*muss.read*))
   (time (seconds ?now))
   ?task <- (muss.kept task ? ? ? ?deadline&:(>= ?now ?deadline) $?)
   =>
   (retract ?task))

(defrule muss.take-a-task
   (declare (salience ?*muss.tidy*))
   (time (seconds ?now))
   (muss.serves ?protocol ?act)
   (muss.heard (protocol ?protocol) (act ?act) (from ?from) (id ?id) (deadline ?deadline&:(< ?now ?deadline))
      (term ?name $?rest))
   (not (muss.kept task ? ?from ?id $?))
   =>
   (if (< (muss.count-kept task) ?*muss.max-tasks*)
    then (assert (muss.kept task ?protocol ?from ?id ?deadline new ?name ?rest))))

(defrule muss.give-the-last-word
   (declare (salience ?*muss.tidy*))
   (muss.reply ?from ?id ?act $?answer)
   ?task <- (muss.kept task ?protocol ?from ?id ?deadline new|working $?term)
   =>
   (if (= (length$ ?answer) 0) then (bind ?answer ?term))
   (retract ?task)
   (assert (muss.kept task ?protocol ?from ?id ?deadline ?act ?answer))
   (muss.send ?act ?from ?id ?protocol ?answer))

(defrule muss.repeat-the-last-word
   (declare (salience ?*muss.speak*))
   (muss.heard (act request|accept-proposal) (from ?from) (id ?id))
   (muss.kept task ?protocol ?from ?id ? ?act&~new&~working $?answer)
   =>
   (muss.send ?act ?from ?id ?protocol ?answer))
