command: skewmetric experiment=feng_table4
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1_macro
tune: false
save_model: false
timed: false
experiment: feng_table4
title: Feng's Table IV and Figure 2
report:
  _target_: skewmetric.papers.feng.datasets.report_datasets
  published_ratios: {wine: 0.6761, glass: 0.1184, caltech101: 0.03875}
datasets:
  wine: {}
  glass: {}
  isolet: {}
  yale: {}
  orl: {}
  ar: {_target_: skewmetric.datasets.galleries.Gallery, name: ar, credit: Martinez
      and Benavente 1998, terms: 'by application, no redistribution', folder: ar,
    url: 'http://www2.ece.ohio-state.edu/~aleix/ARdatabase.html', instructions: 'Apply
      at http://www2.ece.ohio-state.edu/~aleix/ARdatabase.html, put the images, named
      like M-001-01.bmp and W-001-01.bmp (sex, person, shot),', pattern: '([MWmw]-\d+)-\d+',
    features: pixels, side: 32, colour: false}
  caltech101: {}
  corel10k: {}
protocols:
  cv5: {_target_: skewmetric.evaluation.protocols.CrossValidation, folds: 5, repeats: 1}
samplers:
  none: {_target_: null}
evaluators:
  knn7: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 7}
