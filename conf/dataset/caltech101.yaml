_target_: skewmetric.datasets.galleries.Gallery
name: caltech101
size: {rows: 8677, features: 21504, classes: 101, smallest: 31, largest: 800}
credit: Li, Andreetto, Ranzato and Perona
terms: CC BY 4.0
allow_sample_images: true
folder: caltech101
url: https://data.caltech.edu/records/mzrjq-6wc02/files/caltech-101.zip
file: caltech-101.zip
checksum: md5:3138e1922a9193bfa496528edbbc45d0
pattern: (?!BACKGROUND_Google/)([^/]+)/image_\d+
features: llc
words: 1024
model: microsoft/resnet-50  # for features=cnn
