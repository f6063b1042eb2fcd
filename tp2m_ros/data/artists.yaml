# The Sweet Home 3D models that training uses, by catalogue id. All entries are model-labelled, from names and pictures.
#
# symmetry    ROUND, HALF_TURN or QUARTER_TURN; none if left out
# rpy_deg     roll, pitch and yaw that stand the model up and turn its front (a table's long edge) to +x
# without     materials of things that come with the model but are no part of it
# variant_of  a near-identical model, whose side of the split this one shares
# held_out    never trained on. In each category of five or more models, designs were taken in the order of their
#             ids' SHA-256 until a fifth of the models was reached, passing over any that would overshoot by two.
version: 1
max_faces: {models: 8000, bicycle: 14000, bus: 14000, car: 14000, motorbike: 14000, others: 2500}
models:
  bench:
    Blend Swap CC-0#bench: {symmetry: HALF_TURN}
    Kator Legaz#concrete-bench: {}
    Kator Legaz#painted-bench: {}
    Kator Legaz#bench: {symmetry: HALF_TURN}
    Scopia#littlebank: {symmetry: HALF_TURN, held_out: true}
    Scopia#wood_bank: {}
  bicycle:
    Blend Swap CC-BY#bike: {}
    Scopia#bicycle: {}
  boat:
    Blend Swap CC-BY#rowboat: {}
  bottle:
    Blend Swap CC-0#mamadeira: {symmetry: ROUND}
    Blend Swap CC-0#yogurtBottle: {symmetry: ROUND}
    Blend Swap CC-BY#beer_bottle: {symmetry: ROUND, held_out: true}
    Kator Legaz#red-wine-bottle-01: {symmetry: ROUND}
    Kator Legaz#spray-bottle: {symmetry: ROUND}
    Scopia#wine_bottle: {symmetry: ROUND, held_out: true}
    Scopia#com_bath: {symmetry: ROUND}
    Scopia#com_bath2_jabon_pijo: {symmetry: ROUND}
    Scopia#com_bath2_soap: {symmetry: ROUND}
    Scopia#medicoscopia_bottle: {symmetry: ROUND}
    Scopia#medicoscopia_bottle2: {symmetry: ROUND}
  bus:
    Scopia#bus: {}
    Scopia#cityBus: {}
  cabinet:
    Blend Swap CC-0#bedsideTable2: {held_out: true}
    Blend Swap CC-0#bookcase: {}
    Blend Swap CC-0#shelves: {}
    Blend Swap CC-0#wardrobeWithSlidingDoors: {}
    Blend Swap CC-0#cupboard: {}
    Blend Swap CC-0#lockedLocker: {held_out: true}
    Blend Swap CC-0#modernVanity: {}
    Blend Swap CC-0#drawersCabinet: {}
    Blend Swap CC-0#lowerCabinet: {variant_of: Blend Swap CC-0#drawersCabinet}
    Blend Swap CC-0#sinkCabinet: {variant_of: Blend Swap CC-0#drawersCabinet}
    Blend Swap CC-BY#bedsideTable: {}
    Blend Swap CC-BY#kitchenDrawersCabinet: {}
    Blend Swap CC-BY#kitchenIsland: {variant_of: Blend Swap CC-BY#kitchenDrawersCabinet}
    Blend Swap CC-BY#kitchenLowerCabinet: {variant_of: Blend Swap CC-BY#kitchenDrawersCabinet}
    Blend Swap CC-BY#kitchenSink: {variant_of: Blend Swap CC-BY#kitchenDrawersCabinet}
    Blend Swap CC-BY#kitchenSmallLowerCabinet: {variant_of: Blend Swap CC-BY#kitchenDrawersCabinet}
    Blend Swap CC-BY#wardrobe: {}
    Blend Swap CC-BY#chest: {held_out: true}
    Blend Swap CC-BY#tvStand: {}
    Blend Swap CC-BY#dresserWithDrawers: {}
    Blend Swap CC-BY#wardrobe2: {held_out: true}
    Kator Legaz#filing-cabinet: {}
    Scopia#wardrobe1: {}
    Scopia#office_furniture1: {}
    Scopia#office_box: {}
    Scopia#changing-table: {}
    Scopia#dining_room: {held_out: true}
  car:
    Blend Swap CC-BY#fordFocus: {}
    Kator Legaz#concept-sedan-01v1: {held_out: true}
    Kator Legaz#concept-sedan-01v2: {variant_of: Kator Legaz#concept-sedan-01v1, held_out: true}
    Kator Legaz#concept-sedan-02: {}
    Kator Legaz#concept-sedan-02-sport: {variant_of: Kator Legaz#concept-sedan-02}
    Kator Legaz#VW-new-beetle: {}
    Scopia#seat_leon: {}
    Scopia#peugeot-308: {held_out: true}
    Scopia#renault-scenic: {}
    Scopia#suv: {}
    Scopia#chevrolet: {}
    Scopia#van: {held_out: true}
    Scopia#smart-car: {}
  chair:
    Blend Swap CC-0#armchair: {}
    Blend Swap CC-0#oakChair: {held_out: true}
    Blend Swap CC-0#plasticChair: {}
    Blend Swap CC-0#silla2: {}
    Blend Swap CC-0#stool: {held_out: true}
    Blend Swap CC-0#deckChair: {}
    Blend Swap CC-0#sillaBlanca: {}
    Blend Swap CC-0#designChair: {variant_of: Blend Swap CC-0#sillaBlanca}
    Blend Swap CC-0#armchair2: {}
    Blend Swap CC-0#chair: {}
    Blend Swap CC-0#modernArmchair: {held_out: true}
    Blend Swap CC-0#antiqueChair: {}
    Blend Swap CC-0#chairWithCushion: {}
    Blend Swap CC-0#chair2: {held_out: true}
    Blend Swap CC-0#osakaChair: {}
    Blend Swap CC-0#winchesterArmchair: {}
    Blend Swap CC-0#thonet: {held_out: true}
    Blend Swap CC-BY#cafe_set_mota_chair: {}
    Blend Swap CC-BY#cafe_set_tonon_chair: {}
    Blend Swap CC-BY#chairWithCushion: {}
    Blend Swap CC-BY#childChair: {}
    Blend Swap CC-BY#ella_chair_f: {}
    Blend Swap CC-BY#leaf_chair: {held_out: true}
    Blend Swap CC-BY#armchair1: {}
    Blend Swap CC-BY#fotel: {}
    Blend Swap CC-BY#foldingChair: {held_out: true}
    Blend Swap CC-BY#plaidChair: {}
    Blend Swap CC-BY#armChair2: {}
    Blend Swap CC-BY#kitchenChair: {}
    Blend Swap CC-BY#chair3: {}
    Blend Swap CC-BY#chair4: {held_out: true}
    Kator Legaz#cafe-chair: {}
    Kator Legaz#mid-century-chair: {}
    Kator Legaz#bar-stool: {}
    Kator Legaz#dining-chair: {}
    Kator Legaz#office-chair: {}
    Scopia#silla_teca: {}
    Scopia#armchair3: {}
    Scopia#armchair: {variant_of: Scopia#armchair3}
    Scopia#armchair1: {}
    Scopia#chair3: {}
    Scopia#chair4: {}
    Scopia#chair: {}
    Scopia#office_chair: {}
    Scopia#tubular_chair: {held_out: true}
    Scopia#armchair2: {held_out: true}
    Scopia#bar_chair: {}
    Scopia#kids_desk_chair: {held_out: true}
    Scopia#modern_armchair: {}
    Scopia#plastic_chair: {}
    Scopia#white_kitchen_chair: {}
    Scopia#children_chair: {}
    Scopia#rattanArmchair: {}
  display:
    Blend Swap CC-0#led_tv: {}
    Kator Legaz#apple-imac-1998: {held_out: true}
    Scopia#tv: {}
    Scopia#wall-flat-tv: {without: [black-hooks]}
    Scopia#apple_pc: {without: [base_teclado, base_teclado_mapa_letras_teclado.jp, teclas]}
  lamp:
    Blend Swap CC-0#desklamp: {symmetry: ROUND, held_out: true}
    Blend Swap CC-BY#lamp: {symmetry: ROUND}
    Kator Legaz#pedestal-vase-lamp: {symmetry: ROUND}
    Scopia#desk_lamp1: {}
    Scopia#desk_lamp2: {}
    Scopia#little_lamp1: {symmetry: ROUND}
    Scopia#little_lamp2: {symmetry: ROUND}
    Scopia#little_lamp3: {symmetry: ROUND}
    Scopia#livingroom_lamp1: {symmetry: ROUND}
    Scopia#living_lamp: {symmetry: ROUND, held_out: true}
  loudspeaker:
    Blend Swap CC-0#speaker2: {without: [black_rought]}
    Blend Swap CC-0#speaker3: {without: [black_rought], variant_of: Blend Swap CC-0#speaker2}
  motorbike:
    Kator Legaz#scooter: {}
    Scopia#yamaha-yzr-r6: {}
    Scopia#scooter2: {}
  sofa:
    Blend Swap CC-0#couch: {}
    Blend Swap CC-0#couch2: {held_out: true}
    Blend Swap CC-0#sofa2: {}
    Blend Swap CC-0#winchesterSofa: {}
    Blend Swap CC-0#L_shaped_sofa: {}
    Blend Swap CC-BY#sofa2: {held_out: true}
    Blend Swap CC-BY#sofa3: {}
    Blend Swap CC-BY#couch3: {}
    Blend Swap CC-BY#cornerSofa: {held_out: true}
    Kator Legaz#futon-couch: {}
    Kator Legaz#mid-century-bench-sofa: {}
    Kator Legaz#mid-century-sofa: {held_out: true}
    Scopia#clear_sofa: {}
    Scopia#simple_sofa: {}
    Scopia#beige_sofa: {}
    Scopia#beige_sofa_2seats: {variant_of: Scopia#beige_sofa}
    Scopia#burlap_sofa: {variant_of: Scopia#beige_sofa}
    Scopia#leather_sofa: {}
    Scopia#sofa_white_beige: {}
    Scopia#convertible-sofa-BZ-closed: {}
    Scopia#rattanSofa: {}
  table:
    Blend Swap CC-0#oakTable: {symmetry: ROUND}
    Blend Swap CC-0#tableWithTablecloth: {symmetry: ROUND, held_out: true}
    Blend Swap CC-0#technicalTable1: {symmetry: HALF_TURN}
    Blend Swap CC-0#table: {symmetry: HALF_TURN}
    Blend Swap CC-0#lbDesk: {symmetry: HALF_TURN}
    Blend Swap CC-BY#biurko3: {symmetry: HALF_TURN}
    Blend Swap CC-BY#cafe_set_mota_table: {symmetry: ROUND}
    Blend Swap CC-BY#cafe_set_tonon_table: {symmetry: HALF_TURN}
    Blend Swap CC-BY#coffeeTable: {symmetry: HALF_TURN}
    Blend Swap CC-BY#simpleDesk: {symmetry: HALF_TURN}
    Blend Swap CC-BY#table: {symmetry: HALF_TURN}
    Blend Swap CC-BY#officeTable: {symmetry: HALF_TURN}
    Kator Legaz#cafe-table: {symmetry: ROUND, held_out: true}
    Kator Legaz#folding-table: {symmetry: HALF_TURN, held_out: true}
    Kator Legaz#glass-dining-table: {symmetry: HALF_TURN}
    Scopia#ext_table: {symmetry: HALF_TURN}
    Scopia#black_table: {symmetry: HALF_TURN}
    Scopia#saloon_table: {symmetry: HALF_TURN, held_out: true}
    Scopia#table3: {symmetry: QUARTER_TURN}
    Scopia#table4: {symmetry: HALF_TURN}
    Scopia#wooden_table_office: {symmetry: HALF_TURN}
    Scopia#metal_glass_table: {symmetry: HALF_TURN}
    Scopia#glass_table_office: {symmetry: HALF_TURN, held_out: true}
    Scopia#desk_table: {symmetry: HALF_TURN}
    Scopia#bar_table: {symmetry: QUARTER_TURN}
    Scopia#kids_desk_table: {symmetry: HALF_TURN}
    Scopia#kids_wooden_desk: {symmetry: HALF_TURN, held_out: true}
    Scopia#living_room_table: {symmetry: HALF_TURN, held_out: true}
    Scopia#table_wood_and_iron: {symmetry: HALF_TURN}
    Scopia#wooden_office_alder_table: {symmetry: HALF_TURN}
    Scopia#wooden_office_pear_table_rect: {symmetry: HALF_TURN, variant_of: Scopia#wooden_office_alder_table}
    Scopia#white_kitchen_table: {symmetry: HALF_TURN}
    Scopia#coffee-table2: {symmetry: HALF_TURN}
    Scopia#table-on-trestles: {symmetry: HALF_TURN}
    Scopia#table-with-leaning-feet: {symmetry: HALF_TURN}
    Scopia#round-table: {symmetry: ROUND}
    Scopia#children_table: {symmetry: HALF_TURN}
  telephone:
    Blend Swap CC-0#iphone: {rpy_deg: [0, 90, 0]}
    Blend Swap CC-BY#mobile: {rpy_deg: [0, 90, 0]}
    Scopia#phone: {}

# Things of no known category, by the catalogue's part of the id.
others:
  Blend Swap CC-0: [bed1, bed2, bedWithTexture, caballito, caffe_final, deer, doubleOven, flowerBox, kitchenaid,
    mofx_mailbox, pallet, plasticCup, tableFan, teddyBear, toiletsUnit, umbrella, washbasin, headphones, ammoBox,
    barrel, crate, electricGuitar, littlePlant, basketball, umbrellaFolded, potty, slippers, bed3, bread, augalas, box,
    briefcase, cactus, childHut, childSwing, coffeeBrewer, dustbin, handbag, orchids, plant, refrigerator,
    spiralStaircase, tennisRacket, wheelbarrow, bootie, plantie, rock1, rock2, rock3, stoneLantern, woodToy, chicken,
    horse2, pianoAQueue]
  Blend Swap CC-BY: [backpack, bath_jay_hardy, boiler, book, coffee_cup, gift, juniorBed, kitchenblender, largePan,
    largeStove, luckyBamboo, microwave, suit, washing_machine, ballonFoot, bonecoDeNeve, kitchenScale,
    mediumIndoorPlant, spatifilum, utensilsPot, yuccaPlant, decorativePlant, espressokettle, hamburger, spider_plant,
    succulentPlant, suitcase, treadmill, tulip, fountain, modernToilet, bulldog, horse, siameseCat]
  Kator Legaz: [exterior-door-01, exterior-door-03, exterior-door-07, window-01, window-08, park-trashcan,
    porch-column-01, residential-trashcan, bowl, coffee-maker, coffee-mug, dinner-plate, MIDI-keyboard, recycling-bin,
    fire-hydrant, hanging-clothes1, hose-reel, newspaper, stapler, female-01-casual-clothing, male-01-suit]
  Reallusion: [female01, female02, female03, male01, male02, male03, holdingMale01, holdingFemale01, holdingFemale02,
    sitMale03, lyingDownMale01, sitFemale01, sitFemale02, sitFemale03, sitMale01, sitMale02, boySitting, boyStanding,
    girlSittingGround, girlStanding]
  Scopia: [bed1, iron_bed, bowl, old_jar, pottery, maceta, vase2, jar, crib, bandeja, calla_lily_with_roses,
    coffee_machine, com_bath3_toalla, cup, penbox, teapot, basic_camera, birthday_cake, clothes_washing_machine,
    folded_clothes, inkjet_and_scanner_printer, reflex_camera, sneakers, japanese_style_screen, broom, curtain,
    wood_logs, fireplace1, cardboard-box, dog-house, open-cardboard-box, shopping-basket, step-ladder-metal,
    clothes-basket, doll, mower, robe, casquette, chapeau, casque, pantalon-shadows, blouson, cone, perceuse-electrique,
    garden-hut, skateboard, ps4-joystick, basin, hedgeTextured, bowlWithFruits, campingTent, cooker, toaster, palm,
    puerta, double_door, window_2x3, window_4x3, cat, dog, rabbit, mannequinMale, mannequinBrunette]
