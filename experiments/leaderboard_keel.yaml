defaults: [_small_competitors, _self_]
title: Pipelines on KEEL
suite: test
protocols: [{use: cv5, name: cv3, folds: 3}]
