; muss rules, version 2
(require muss.auction)

(deffacts lots
   (auction.sell (kind english) (item sword) (start 10) (step 2))
   (auction.sell (kind dutch) (item shield) (start 100) (step 2)))

(defrule report
   (auction.result (new TRUE) (status done) (item ?item) (winner ?winner) (price ?price))
   =>
   (println ?winner " buys the " ?item " for " ?price))
