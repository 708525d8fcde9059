_target_: skewmetric.datasets.packaged.Keel
name: keel/kddcup-rootkit-imap_vs_back
table: kddcup99
size: {rows: 2225, features: 41, classes: 2, smallest: 22, largest: 2203}
