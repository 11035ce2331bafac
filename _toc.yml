# Chapter numbers come from the page titles, so no part is `numbered`.
format: jb-book
root: book/index
parts:
  - caption: Toolkit
    chapters:
      - file: book/toolkit-notation
  - caption: Learning without labels
    chapters:
      - file: book/05-kmeans
      - file: book/lab3-kmeans
  - caption: Practice
    chapters:
      - file: book/assignments
      - file: book/review
