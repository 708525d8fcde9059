_target_: skewmetric.datasets.tables.ExternalText
name: wholesale
size: {rows: 440, features: 7, classes: 2, smallest: 142, largest: 298}
credit: Cardoso 2014
terms: cite the donors
folder: wholesale
url: https://archive.ics.uci.edu/ml/machine-learning-databases/00292/Wholesale%20customers%20data.csv
file: Wholesale customers data.csv
checksum: sha256:c3d018c643565b85cee733c4a2ac76dd76e080e857cb23f0ccfcc2e15a6c17ef
target: Channel
classes: {1: horeca, 2: retail}
