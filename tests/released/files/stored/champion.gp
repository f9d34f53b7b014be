; muss evolve --fitness thesis-b --generations 2 --population 4 --seed 1
(version 1)
(base classic)
(main
  (<
    (shoot-if enemy-drift)
    (strafe
      (wave
        (shoot-if
          (>
            0.6
            (lead
              (advance
                (f3
                  (> jump strike)
                  (f2
                    chance
                    (advance
                      (shoot-if
                        (< (advance right) (+ left (+ back (wave (+ 0.9 (* 2.9 (wave 2.3)))))))))))))))))))
(f1
  (if enemy-drift back -3.3))
(f2
  (wave (> (wave jump) enemy-distance)))
(f3
  (> (strafe right) shoot))
