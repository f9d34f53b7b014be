(deffunction sum (?a $?rest) (foreach ?x ?rest (bind ?a (+ ?a ?x))) (if (> ?a 9) then (return ?a) else (sum ?a 5)))
(deftemplate p (slot a))
(defrule work =>
  (bind ?m (create$ a "b" 3 4.5)) (assert (p (a 1)))
  (printout t (sum 1 2) (subseq$ ?m 2 3) (replace$ ?m 1 2 x) (insert$ ?m 2 y) (delete$ ?m 1 1) (nth$ 2 ?m) crlf)
  (format t "%5d %-8s %6.2f %e%n" 1 (sub-string 1 2 "éa") (** 2 0.5) (mod 7 2))
  (loop-for-count (?i 1 3) (switch ?i (case 1 then (str-index "a" (implode$ ?m))) (default (explode$ "1 (b"))))
  (while (< (random 0 5) 3) do (str-cat (div 7 2) (integer 1e3) (round 2.5) (abs -1)) (break))
  (do-for-all-facts ((?f p)) (= ?f:a 1) (retract ?f)))
