; Miss Manners: seat the guests in a row, so that neighbours differ in sex and share a hobby.
; The search is depth first, and each seating copies the places of the one that it extends.

(deftemplate guest (slot name) (slot sex) (slot hobby))
(deftemplate seating (slot id) (slot parent) (slot seat) (slot guest) (slot copied))
(deftemplate place (slot seating) (slot guest) (slot seat))
(deftemplate tried (slot seating) (slot guest) (slot hobby))
(deftemplate counter (slot next))
(deftemplate phase (slot is))

(defrule seat-the-first
  ?phase <- (phase (is start))
  (guest (name ?guest))
  ?counter <- (counter (next ?id))
  =>
  (assert (seating (id ?id) (parent 0) (seat 1) (guest ?guest) (copied yes)))
  (assert (place (seating ?id) (guest ?guest) (seat 1)))
  (modify ?counter (next (+ ?id 1)))
  (modify ?phase (is extend)))

(defrule seat-a-neighbour
  ?phase <- (phase (is extend))
  (seating (id ?parent) (seat ?seat) (guest ?last) (copied yes))
  (guest (name ?last) (sex ?sex) (hobby ?hobby))
  (guest (name ?guest) (sex ~?sex) (hobby ?hobby))
  ?counter <- (counter (next ?id))
  (not (place (seating ?parent) (guest ?guest)))
  (not (tried (seating ?parent) (guest ?guest) (hobby ?hobby)))
  =>
  (assert (seating (id ?id) (parent ?parent) (seat (+ ?seat 1)) (guest ?guest) (copied no)))
  (assert (place (seating ?id) (guest ?guest) (seat (+ ?seat 1))))
  (assert (tried (seating ?parent) (guest ?guest) (hobby ?hobby)))
  (modify ?counter (next (+ ?id 1)))
  (modify ?phase (is copy)))

(defrule copy-a-place
  (declare (salience 1))
  (phase (is copy))
  (seating (id ?id) (parent ?parent) (copied no))
  (place (seating ?parent) (guest ?guest) (seat ?seat))
  (not (place (seating ?id) (guest ?guest)))
  =>
  (assert (place (seating ?id) (guest ?guest) (seat ?seat))))

(defrule finish-copying
  ?phase <- (phase (is copy))
  ?seating <- (seating (copied no))
  =>
  (modify ?seating (copied yes))
  (modify ?phase (is check)))

(defrule all-are-seated
  (declare (salience 1))
  ?phase <- (phase (is check))
  (seats ?seats)
  (seating (seat ?seats))
  =>
  (assert (goal done))
  (retract ?phase))

(defrule carry-on
  ?phase <- (phase (is check))
  =>
  (modify ?phase (is extend)))
