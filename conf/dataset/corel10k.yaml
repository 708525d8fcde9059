_target_: skewmetric.datasets.galleries.Corel
name: corel10k
size: {rows: 10000, classes: 100, smallest: 100, largest: 100}
credit: Liu et al.; substitute features by Cruz Leyva and Tavara Idrogo
terms: none stated
folder: corel10k
url: http://www.ci.gxnu.edu.cn/cbir/Dataset.aspx
instructions: >-
  Download it from http://www.ci.gxnu.edu.cn/cbir/Dataset.aspx, put the images 1.jpg to 10000.jpg (or
  one .npz file with their features X and classes y)
pattern: (\d+)
features: cnn
model: microsoft/resnet-50
