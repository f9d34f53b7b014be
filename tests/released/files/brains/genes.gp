; Every gene.
(version 1)
(base veteran)
(main
  (if (> enemy-distance 9.5)
    (f1 (- health ammo) (* shot-side own-drift))
    (f2 (< enemy-drift room) (f3 chance (wave -2)))))
(f1 (+ (+ forward back) (+ (+ left right) (advance x))))
(f2 (+ (+ shoot strike) (+ (+ crouch jump) (strafe y))))
(f3 (+ (lead (+ x 0.1)) (shoot-if y)))
