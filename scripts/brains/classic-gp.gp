; muss evolve --fitness thesis-b --generations 200 --population 100 --seed 6
(version 1)
(base classic)
(main
  (f2
    -1.7
    (f1
      (strafe
        (*
          own-drift
          (shoot-if
            (shoot-if
              (wave
                (wave
                  (f1
                    (if
                      (f2
                        -1
                        (f1
                          (if
                            (< own-drift 0.1)
                            (strafe
                              (*
                                -5.9
                                (strafe
                                  (f1
                                    (shoot-if
                                      (shoot-if
                                        (wave
                                          (wave
                                            (strafe
                                              (f1
                                                (if
                                                  (f2
                                                    0.1
                                                    (if
                                                      (< ammo 8.6)
                                                      (f1
                                                        (if (< 0 0.1) (strafe (* -5.9 (strafe (f1 enemy-drift strike)))) enemy-distance)
                                                        -5.9)
                                                      0))
                                                  (wave (f1 strike forward))
                                                  0)
                                                (advance (lead (advance strike)))))))))
                                    strike))))
                            enemy-distance)
                          enemy-distance))
                      (wave (f1 strike forward))
                      -5.9)
                    (advance (lead (advance (f3 (f1 (lead strike) -5.9) 0)))))))))))
      -6.7)))
(f1
  (strafe
    (-
      (if (wave enemy-drift) (advance 7.3) (strafe (if (< 7.3 8.3) enemy-drift 0)))
      5.5)))
(f2
  (wave (wave 8.2)))
(f3
  forward)
