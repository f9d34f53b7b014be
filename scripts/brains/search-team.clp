; muss rules, version 2
; search-team: divides the ground, tells where the herd is not, and gathers where it is.
;
; The ground is cut into square plots, which are numbered row by row. Each searcher prefers those in its own slice of
; the field, which it knows from the roster. So a side with no radio still covers the ground once, and not six times.

(defglobal
   ?*plot-metres* = 11
   ?*empty-seconds* = 40    ; after this long, the herd may have come to an empty plot
   ?*trespass-metres* = 0)  ; a plot in a friend's slice counts as this much further away

(deffacts habits (tactic keep-watch))

; ---- The map

(deffunction plots-across (?size)
   (max 1 (min 16 (round (/ ?size ?*plot-metres*)))))

; The middle of a column or a row, in metres.
(deffunction middle (?index ?size)
   (round (* ?size (- (/ (+ ?index 0.5) (plots-across ?size)) 0.5))))

(deffunction metres (?x ?z ?to-x ?to-z)
   (sqrt (+ (** (- ?to-x ?x) 2) (** (- ?to-z ?z) 2))))

(deffunction slice-of (?x ?z ?slices)
   (mod (integer (* ?slices (+ 1 (/ (atan2 ?x (+ ?z 0.1)) (* 2 (pi)))))) ?slices))

; The nearest plot that is not known to be empty, or none.
(deffunction best-plot (?me ?x ?z ?width ?depth ?empty)
   (bind ?slices (length$ (find-all-facts ((?member roster)) TRUE)))
   (bind ?my-slice (length$ (find-all-facts ((?member roster)) (< (str-compare ?member:name ?me) 0))))
   (bind ?columns (plots-across ?width))
   (bind ?best none)
   (bind ?least 1e9)
   (loop-for-count (?plot 0 (- (* ?columns (plots-across ?depth)) 1))
      (bind ?plot-x (middle (mod ?plot ?columns) ?width))
      (bind ?plot-z (middle (div ?plot ?columns) ?depth))
      (bind ?cost (metres ?x ?z ?plot-x ?plot-z))
      (if (<> (slice-of ?plot-x ?plot-z ?slices) ?my-slice) then (bind ?cost (+ ?cost ?*trespass-metres*)))
      (if (and (< ?cost ?least) (not (member$ ?plot ?empty))) then
         (bind ?best ?plot)
         (bind ?least ?cost)))
   ?best)

; What it knew of the last herd says nothing of a new one.
(defrule start-afresh
   (declare (salience 100))
   (game herd ?number)
   (not (remembered number ?number))
   =>
   (assert (goal hold) (forget empty) (forget plot) (forget herd-x) (remember-for 3600 number ?number)))

; ---- Catching

(defrule catch
   (declare (salience 40))
   (not (goal $?))
   (object (kind animal) (name ?animal) (carrier nil) (age ?age&:(< ?age 8)))
   =>
   (assert (goal fetch ?animal)))

(defrule note-the-herd
   (exists (object (kind animal) (seen TRUE) (carrier nil)))
   (self (x ?x) (z ?z))
   (time)
   (not (remembered noted yes))
   =>
   (assert (herd ?x ?z) (remember-for 1 noted yes)))

; tactic call: tells the side where the herd is
(defrule call
   (herd ?x ?z)
   (game herd ?number)
   =>
   (assert (say inform all herd ?number ?x ?z)))

(defrule remember-the-herd
   (game herd ?number)
   (or (herd ?x ?z) (heard ? inform herd ?number ?x ?z))
   (remembered number ?number)
   =>
   (assert (remember-for 20 herd-x ?x) (remember-for 20 herd-z ?z)))

(defrule go-to-the-herd
   (declare (salience 30))
   (not (goal $?))
   (remembered herd-x ?x)
   (remembered herd-z ?z)
   (self (x ?my-x) (z ?my-z))
   =>
   (assert (goal go-to ?x ?z))
   (if (< (metres ?my-x ?my-z ?x ?z) 2) then (assert (forget herd-x))))

; ---- Searching

; tactic divide: each searcher keeps to its own slice of the field, while any of that is left
(defrule divide
   (declare (salience 25))
   =>
   (bind ?*trespass-metres* 30))

(defrule choose-a-plot
   (declare (salience 20))
   (not (goal $?))
   (not (remembered plot ?))
   (self (name ?me) (x ?x) (z ?z))
   (level (size ?width ?depth))
   =>
   (bind ?empty (create$))
   (do-for-all-facts ((?note remembered)) (eq (nth$ 1 ?note:implied) empty)
      (bind ?empty (create$ ?empty (nth$ 2 ?note:implied))))
   (bind ?plot (best-plot ?me ?x ?z ?width ?depth ?empty))
   (if (eq ?plot none)
      then (assert (forget empty))
      else (assert (chosen ?plot) (remember-for 15 plot ?plot) (remember-for ?*empty-seconds* empty ?plot yes))))

(defrule walk-to-the-plot
   (declare (salience 10))
   (not (goal $?))
   (or (chosen ?plot) (remembered plot ?plot))
   (level (size ?width ?depth))
   (self (x ?my-x) (z ?my-z))
   =>
   (bind ?x (middle (mod ?plot (plots-across ?width)) ?width))
   (bind ?z (middle (div ?plot (plots-across ?width)) ?depth))
   (assert (goal go-to ?x ?z))
   (if (< (metres ?my-x ?my-z ?x ?z) 4.5) then (assert (forget plot))))

; A searcher calls a plot empty as it sets out for it, so that no friend sets out for it too.
; If the herd is there after all, it says so.

; tactic share: tells the side which plots it need not search
(defrule tell-of-a-plot
   (chosen ?plot)
   =>
   (assert (say inform all empty ?plot)))

(defrule hear-of-a-plot
   (heard ? inform empty ?plot)
   =>
   (assert (remember-for ?*empty-seconds* empty ?plot yes)))
