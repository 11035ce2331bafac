# Chapter numbers come from the page titles, so no part is `numbered`.
format: jb-book
root: book/index
parts:
  - caption: Toolkit
    chapters:
      - file: book/toolkit-notation
      - file: book/toolkit-linear-algebra
      - file: book/toolkit-gradients
      - file: book/toolkit-probability
      - file: book/toolkit-bias-variance
      - file: book/toolkit-entropy
      - file: book/toolkit-optimisation
  - caption: Regression
    chapters:
      - file: book/01-least-squares
      - file: book/lab1-least-squares
      - file: book/02-ridge-lasso
  - caption: Classifying with probabilities
    chapters:
      - file: book/03-logistic
      - file: book/lab2-logistic
      - file: book/04-naive-bayes
  - caption: Learning without labels
    chapters:
      - file: book/05-kmeans
      - file: book/lab3-kmeans
      - file: book/06-pca
  - caption: Trees
    chapters:
      - file: book/07-trees
      - file: book/07-ensembles
      - file: book/lab4-trees
  - caption: Large margins
    chapters:
      - file: book/08-margins
      - file: book/08-duality
      - file: book/08-soft-margin
      - file: book/lab5-svm
      - file: book/08-kernels
      - file: book/08-digits
  - caption: Choosing and practising
    chapters:
      - file: book/09-selection
      - file: book/assignments
      - file: book/review
