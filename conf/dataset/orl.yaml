_target_: skewmetric.datasets.galleries.Gallery
name: orl
size: {rows: 400, features: 1024, classes: 40, smallest: 10, largest: 10}
credit: AT&T Laboratories Cambridge; Samaria and Harter 1994
terms: credit AT&T Laboratories Cambridge
allow_sample_images: true
folder: orl
url: https://www.cl.cam.ac.uk/Research/DTG/attarchive/pub/data/att_faces.zip
file: att_faces.zip  # No checksum is known, so only its CRCs and `size` are verified.
pattern: (s\d+)/\d+
features: pixels
side: 32
colour: false
