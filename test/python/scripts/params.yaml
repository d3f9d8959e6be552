train:
  degree: 3 # chosen by eye
  features:
    - bmi
    - bp
    - s5
