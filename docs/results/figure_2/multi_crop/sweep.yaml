format_version: 2
setting: views
values:
  views=12: 12
  views=6: 6
  views=3: 3
