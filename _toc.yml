format: jb-book
root: chapters/index
parts:
  - caption: The question
    chapters:
      - file: chapters/primers/tails
      - file: chapters/01-reliable-generalization
      - file: chapters/02-known-results
      - file: chapters/03-perceptron
  - caption: The heuristic
    chapters:
      - file: chapters/primers/fields
      - file: chapters/04-poisson-clumping
      - file: chapters/05-smooth-processes
      - file: chapters/06-bundles
      - file: chapters/07-correlation-volume
      - file: chapters/08-simulation
      - file: chapters/09-conclusions
  - caption: Beyond the paper
    chapters:
      - file: chapters/10-does-it-hold
      - file: chapters/11-your-own-data
      - file: chapters/12-since-1995
      - file: chapters/13-rough-clumps
      - file: chapters/14-the-constant
      - file: chapters/15-a-hidden-layer
      - file: chapters/16-the-trained-net
  - caption: The course
    chapters:
      - file: chapters/labs/lab-1-bounds
      - file: chapters/labs/lab-2-clumps
      - file: chapters/labs/lab-3-sympy
      - file: chapters/labs/lab-4-study
      - file: chapters/labs/lab-5-designs
      - file: chapters/labs/lab-6-trained
      - file: chapters/reference/instructors
  - caption: Reference
    chapters:
      - file: chapters/reference/calculator
      - file: chapters/reference/progress
      - file: chapters/reference/notation
      - file: chapters/reference/glossary
      - file: chapters/reference/errata
      - file: chapters/reference/equation-index
      - file: chapters/reference/api
      - file: chapters/reference/command-line
      - file: chapters/reference/speed-and-accuracy
      - file: chapters/reference/bibliography
