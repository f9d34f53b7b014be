; muss evolve --fitness duel --generations 60 --population 100 --seed 1
(version 1)
(base veteran)
(main
  (strafe
    (advance
      (strafe
        (advance
          (f1
            0.3
            (f3
              (if
                (strafe
                  (advance
                    (f1
                      (> shot-side -8.6)
                      (f2 (strafe (advance 0)) (if (> enemy-distance 7.3) ammo 0)))))
                ammo
                (f1 jump (> 0.3 (> enemy-distance 7.6))))
              shoot)))))))
(f1
  (< shot-side (> (wave (shoot-if (> (wave chance) enemy-drift))) shot-side)))
(f2
  (advance
    (advance
      (advance
        (if
          (< enemy-drift 0)
          (-
            (-
              (advance
                (-
                  (advance
                    (advance
                      (if
                        (< enemy-drift 0)
                        (-
                          (- (advance (- (advance (advance (if (> enemy-drift -0.3) shoot 0))) -9)) -9)
                          -8.7)
                        0)))
                  -9))
              -9)
            -8.7)
          (advance (advance (advance (if (< enemy-drift 0) (- (- 0 -9) -8.7) 0)))))))))
(f3
  (+ left (lead 0.7)))
