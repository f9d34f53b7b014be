; muss rules, version 2
; haul-easy: each hauler searches by itself, pushes the first crate that it finds, and waits for help to come by.

(defrule push
   (declare (salience 10))
   (not (goal $?))
   (object (kind crate) (name ?crate))
   (game crates $? ?crate $?)
   (zone (name home) (x ?x) (z ?z))
   =>
   (assert (goal push ?crate ?x ?z)))

(defrule search
   (not (goal $?))
   =>
   (assert (goal find crate)))
