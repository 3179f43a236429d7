; SPDX-License-Identifier: GPL-3.0-or-later
; How build-aux/gallery sets up each picture. `folder` holds the scene, 1600 × 1000 pixels.
; A set-up takes settings, and returns the finished image.

(define (open name)
  (let ((path (string-append folder name)))
    (car (gimp-file-load RUN-NONINTERACTIVE path path))))

(define (active image) (car (gimp-image-get-active-layer image)))

(define (with-depth settings)
  (string-append settings " depth-file='" folder "depth.png'"))

(define (frost image settings)
  (plug-in-frosted-glass RUN-NONINTERACTIVE image (active image) -1 settings)
  image)

(define (color image settings)
  (plug-in-color-spread RUN-NONINTERACTIVE image (active image) -1 (with-depth settings))
  image)

(define (whole settings) (frost (open "color.png") settings))
(define (whole-with-depth settings) (whole (with-depth settings)))
(define (bright settings) (frost (open "bright.exr") settings))
(define (spread settings) (color (open "color.png") settings))

(define (under-card x y width height corner settings)
  (let* ((image (open "color.png"))
         (layer (car (gimp-layer-new image 1600 1000 RGBA-IMAGE "Card" 0 LAYER-MODE-NORMAL))))
    (gimp-image-insert-layer image layer 0 0)
    (gimp-image-select-round-rectangle image CHANNEL-OP-REPLACE x y width height corner corner)
    (gimp-drawable-edit-fill layer FILL-WHITE)
    (gimp-selection-none image)
    (frost image (string-append settings " source=below"))))

(define (close-up image)
  (gimp-image-crop image 1120 700 40 180)
  image)

(define (card settings) (close-up (under-card 170 300 760 460 44 settings)))
(define (pill settings) (close-up (under-card 150 370 900 330 165 settings)))

(define (title settings)
  (let* ((image (open "color.png"))
         (text (car (gimp-text-fontname image -1 110 290 "9:41" 0 TRUE 400 PIXELS "Sans Bold"))))
    (gimp-layer-set-opacity text 0)
    (close-up (frost image (string-append settings " source=below")))))

(define (window settings)
  (let ((image (open "color.png")))
    (gimp-image-select-rectangle image CHANNEL-OP-REPLACE 560 0 1040 1000)
    (frost image settings)))

; Color Spread selects all but the flower, and the water under it is added.
(define (background settings)
  (let ((image (color (open "color.png") "output=selection invert=true radius=16 fade=0 noise=0")))
    (gimp-image-select-rectangle image CHANNEL-OP-ADD 0 680 1600 320)
    (frost image settings)))

(define (picture name set-up settings)
  (let* ((image (set-up settings))
         (path (string-append folder name ".jpg")))
    (gimp-selection-none image)
    (gimp-image-flatten image)
    (gimp-context-set-interpolation INTERPOLATION-CUBIC)
    (gimp-image-scale image 640 400)
    (if (<> (car (gimp-image-get-precision image)) PRECISION-U8-GAMMA)
        (gimp-image-convert-precision image PRECISION-U8-GAMMA))
    (file-jpeg-save RUN-NONINTERACTIVE image (active image) path path 0.8 0 1 1 "" 2 1 0 0)
    (gimp-image-delete image)))
