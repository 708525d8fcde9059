# Releases of AR differ in size, so none is given.
_target_: skewmetric.datasets.galleries.Gallery
name: ar
credit: Martinez and Benavente 1998
terms: by application, no redistribution
folder: ar
url: http://www2.ece.ohio-state.edu/~aleix/ARdatabase.html
instructions: >-
  Apply at http://www2.ece.ohio-state.edu/~aleix/ARdatabase.html, put the images, named like
  M-001-01.bmp and W-001-01.bmp (sex, person, shot),
pattern: ([MWmw]-\d+)-\d+
features: pixels
side: 32
colour: false
