# A table, or a directory of images with one subdirectory for each class. See docs/files.md.
_target_: skewmetric.datasets.user_sources.File
path: null
name: null # default: the file name without its extension

target: null # the column of classes; ARFF, KEEL, libsvm, .npz and .mat files have a default
positive: [] # the positive classes for precision, recall and F-measure
drop: [] # columns to exclude
group: null # the column whose groups no split separates; null: a repeated identifier; false: none
time: null # the column of dates or numbers by which to train on earlier rows and test on later ones

# Required only if a message asks for them.
keep: [] # columns to use although they resemble identifiers, numeric dates or the target
categorical: [] # columns whose values are categories, exactly as written
missing: null # missing value markers, such as [-999, unknown] or {glucose: 0}
sheet: null # the sheet of a workbook
array: null # the feature matrix in an .npz or .mat file
header: null # the line of the column names, or 0 for none
delimiter: null # comma, semicolon, tab, pipe, space, or one character
decimal: null # point or comma
encoding: null # such as cp1251; Unicode and Windows-1252 are detected

# For a directory of images.
features: pixels # pixels, llc or cnn
side: 32 # pixels: images are resized to side x side
colour: true # pixels
words: 1024 # llc: codebook size
model: microsoft/resnet-50 # cnn
