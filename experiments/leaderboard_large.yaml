# The test tables of at least 10,000 rows, whole. connect4 is omitted, because CatBoost needs three
# minutes for only 3,000 of its rows.
defaults: [_competitors, _self_]
title: Real tables of 10,000 to 300,000 rows
datasets: [tables/mammography, tables/sylva, tables/adult, tables/cover]
protocols: [holdout]
