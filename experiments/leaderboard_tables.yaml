defaults: [_small_competitors, _small_tables, _self_]
title: Real tables of up to 4,500 rows
