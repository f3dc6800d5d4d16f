<tool id="cdsift_coding_scan" name="cdsift scan a genome" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>for protein-coding regions</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_0436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        @SET_GENOME@
        cdsift coding-scan '$genome_path'
        --regions '$regions'
        #if 'gff' in str($extras)
            --gff '$gff'
        #end if
        #if 'track' in str($extras)
            --track '$track'
        #end if
        #if 'plot' in str($extras)
            --plot '$plot'
            #if $locus
                --locus ${shlex.quote(str($locus))}
            #end if
        #end if
        #if $advanced.model
            --model '$advanced.model'
        #end if
        $advanced.no_adapt
        #if str($advanced.window)
            --window $advanced.window
        #end if
        #if str($advanced.step)
            --step $advanced.step
        #end if
        --strand '$advanced.strand'
        @THREADS@
    ]]></command>
    <inputs>
        <expand macro="genome"/>
        <param name="extras" type="select" multiple="true" optional="true" display="checkboxes" label="Besides the BED file, write">
            <option value="gff">The regions as GFF3</option>
            <option value="track">A score track for a genome browser</option>
            <option value="plot">A picture of one locus</option>
        </param>
        <expand macro="text" argument="--locus" label="Locus for the picture" help="As in chr1:5000-25000. By default, the first 20 kb."/>
        <section name="advanced" title="Advanced options">
            <param argument="--model" type="data" format="json" optional="true" label="Your own model" help="Leave this empty to use the ready model, which suits any species."/>
            <param argument="--no-adapt" type="boolean" truevalue="--no-adapt" falsevalue="" label="Do not adapt to the genome" help="Less accurate, but each sequence's result is then independent of the others."/>
            <param argument="--window" type="integer" optional="true" min="1" max="100000" label="Sliding window (bp)" help="For the track, and for models that are not frame-aware. By default, their training length."/>
            <param argument="--step" type="integer" optional="true" min="1" max="100000" label="Step (bp)"/>
            <expand macro="strands"/>
        </section>
    </inputs>
    <outputs>
        <data name="regions" format="bed" label="${tool.name} on ${on_string}: coding regions"/>
        <data name="gff" format="gff3" label="${tool.name} on ${on_string}: coding regions (GFF3)">
            <filter>extras and 'gff' in extras</filter>
        </data>
        <data name="track" format="bedgraph" label="${tool.name} on ${on_string}: score track">
            <filter>extras and 'track' in extras</filter>
        </data>
        <data name="plot" format="png" label="${tool.name} on ${on_string}: picture">
            <filter>extras and 'plot' in extras</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <conditional name="genome">
                <param name="source" value="server"/>
                <param name="build" value="yeast"/>
            </conditional>
            <param name="extras" value="gff"/>
            <output name="gff">
                <assert_contents>
                    <has_text_matching expression="BK006938.2\tcdsift\tCDS\t\d+\t2953\t[\d.]+\t\+\t0"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds the protein-coding regions of a genome or assembly, each with its strand and a score. It needs no training:
it starts from a ready model and adapts to the sequence that you give it. It does not join exons into gene models.

**Example**

BED, with the probability of coding times 1,000 as the score::

  chrIV  1801  2953  coding_1  971  +

To measure a scan against an annotation, give the BED file to *cdsift report accuracy*.
    ]]></help>
    <citations>
        <expand macro="cdsift_citation"/>
    </citations>
</tool>
