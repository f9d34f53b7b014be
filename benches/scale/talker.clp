; Answers every message, so that eight are always on their way in each direction.

(deffunction send-one ()
   (assert (say tell all (str-cat "<count n='" (random 1 1000000000) "'/>"))))

(defrule begin
   (not (message))
   =>
   (loop-for-count 8 (send-one)))

(defrule answer
   (message (element count))
   =>
   (send-one))
