; SPDX-License-Identifier: GPL-3.0-or-later
; The procedures of GIMP 2.10 that the tests' Script-Fu uses, and GIMP 3 has dropped.

(define (gimp-image-get-active-layer image)
  (vector->list (car (gimp-image-get-selected-layers image))))

(define (gimp-image-set-active-layer image layer)
  (gimp-image-set-selected-layers image (vector layer)))

(define (file-png-save2 run-mode image layer path . options)
  (let* ((copy (car (gimp-image-duplicate image)))
         (position (car (gimp-image-get-item-position image layer)))
         (kept (vector-ref (car (gimp-image-get-layers copy)) position)))
    (for-each (lambda (other) (if (not (= other kept)) (gimp-image-remove-layer copy other)))
              (vector->list (car (gimp-image-get-layers copy))))
    (gimp-layer-set-opacity kept 100)
    (gimp-image-resize-to-layers copy)
    (file-png-export #:run-mode run-mode #:image copy #:file path #:compression 0 #:time FALSE
                     #:include-exif FALSE #:include-xmp FALSE #:include-iptc FALSE
                     #:include-thumbnail FALSE #:include-color-profile FALSE)
    (gimp-image-delete copy)))
