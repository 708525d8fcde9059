title: Feng's Table IV and Figure 2
report:
  _target_: skewmetric.papers.feng.datasets.report_datasets
  published_ratios: {wine: 0.6761, glass: 0.1184, caltech101: 0.03875}
datasets: [wine, glass, isolet, yale, orl, ar, caltech101, corel10k]
learners: []
