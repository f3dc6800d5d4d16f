<tool id="cdsift_fragment_sampler" name="cdsift sample fragments" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of each class, to train and test on</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3096"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        cdsift fragment-sampler
        #if $source.kind == 'parents'
            '$source.parents'
        #else
            --coding '$source.coding'
            --noncoding '$source.noncoding'
        #end if
        -o '$fragments'
        #if $draw.kind == 'fixed'
            --length '$draw.length'
            --count $draw.count
            $draw.contiguous
        #else
            --whole
            #if str($draw.bases)
                --bases $draw.bases
            #else
                --count $draw.count
            #end if
            --min-length $draw.min_length
            $draw.match_lengths
            --frame '$draw.frame'
        #end if
        #if $advanced.classes
            --classes '$advanced.classes'
        #end if
        #if $advanced.species
            --species ${shlex.quote(str($advanced.species))}
        #end if
        --min-groups $advanced.min_groups
        --seed $advanced.seed
    ]]></command>
    <inputs>
        <conditional name="source">
            <param name="kind" type="select" label="Draw from">
                <option value="parents" selected="true">A labelled genome</option>
                <option value="own">My own coding and non-coding sequences</option>
            </param>
            <when value="parents">
                <param name="parents" type="data" format="@FASTA@" label="Labelled segments" help="From cdsift label a genome."/>
            </when>
            <when value="own">
                <param argument="--coding" type="data" format="@FASTA@" label="Coding sequences" help="On the sense strand."/>
                <param argument="--noncoding" type="data" format="@FASTA@" label="Non-coding sequences"/>
            </when>
        </conditional>
        <conditional name="draw">
            <param name="kind" type="select" label="Draw">
                <option value="fixed" selected="true">Fragments of a fixed length</option>
                <option value="whole">Whole segments, such as exons and introns</option>
            </param>
            <when value="fixed">
                <param argument="--length" type="text" value="100" optional="false" label="Fragment length (bp)" help="Choose the length of the sequences that you will score. Give several with commas.">
                    <validator type="regex" message="Give whole numbers, with commas between them">^[0-9]+(,[0-9]+)*\Z</validator>
                </param>
                <param argument="--count" type="integer" value="2000" min="1" label="Fragments of each class" help="You get fewer if no more fit without overlap."/>
                <param argument="--contiguous" type="boolean" truevalue="--contiguous" falsevalue="" label="Keep each fragment within one segment" help="As a read would lie. Otherwise the segments are joined end to end, which allows longer fragments."/>
            </when>
            <when value="whole">
                <param argument="--count" type="integer" value="2000" min="1" label="Segments of each class"/>
                <param argument="--bases" type="integer" optional="true" min="1" label="Or: bases of each class" help="If you give this, it replaces the number of segments."/>
                <param argument="--min-length" type="integer" value="45" min="1" label="Shortest segment (bp)"/>
                <param argument="--match-lengths" type="boolean" truevalue="--match-lengths" falsevalue="--no-match-lengths" checked="true" label="Match the classes' lengths" help="Length alone tells exons from introns, so without this a model learns length and fails on reads. Turn it off only to repeat Shepard and others."/>
                <param argument="--frame" type="select" label="Start of coding segments">
                    <option value="random" selected="true">Cut 0 to 2 bases at random, which hides the reading frame</option>
                    <option value="keep">As annotated</option>
                    <option value="0">In frame</option>
                    <option value="1">One base before a codon</option>
                    <option value="2">Two bases before a codon</option>
                </param>
            </when>
        </conditional>
        <section name="advanced" title="Advanced options">
            <param argument="--classes" type="select" multiple="true" optional="true" label="Classes to draw" help="By default, all that the file has.">
                <expand macro="class_options"/>
            </param>
            <expand macro="text" argument="--species" label="Species" help="It labels the results in reports. By default, as in the input."/>
            <param argument="--min-groups" type="integer" value="0" min="0" label="Fewest genes or blocks a class" help="A length with fewer is left out. Training needs one for each fold."/>
            <expand macro="seed"/>
        </section>
    </inputs>
    <outputs>
        <data name="fragments" format="fasta" label="${tool.name} on ${on_string}: fragments"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="source">
                <param name="kind" value="own"/>
                <param name="coding" value="yeast.fa.gz" ftype="fasta.gz"/>
                <param name="noncoding" value="archaeon.fa.gz" ftype="fasta.gz"/>
            </conditional>
            <conditional name="draw">
                <param name="kind" value="fixed"/>
                <param name="length" value="60,90"/>
                <param name="count" value="10"/>
                <param name="contiguous" value="true"/>
            </conditional>
            <section name="advanced">
                <param name="species" value="it's $(x)"/>
            </section>
            <output name="fragments">
                <assert_contents>
                    <has_n_lines n="80"/>
                    <has_text text="species=it's%20$(x) sampling=contiguous" n="40"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Draws labelled fragments at random, so that none overlaps another of its length and none holds an N. Non-coding
fragments come from either strand. Each remembers its gene or genomic block, which training keeps in one fold.

**Example**

With a length of 100 and a count of 2,000, a labelled genome gives 4,000 records such as::

  >coding_100_1 class=coding locus=chrIV:1925-2024(+) group=YDL248W phase=0 species=yeast sampling=joined

Give them to a profile tool, or score them to test a model.
    ]]></help>
    <citations>
        <expand macro="ami_citation"/>
    </citations>
</tool>
